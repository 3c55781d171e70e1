# A study that builds in seconds, for the tests and for trying things out.
title: A small study
seeds: 3
episodes: 300
environments:
  ledge: {map: ledge.txt}
algorithms:
  soft: {method: on-policy, exploring_starts: true}
  weighted: {like: off-policy-repaired, episodes: 1x}
