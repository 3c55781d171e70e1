# The ice is slippery, so returns are noisy and steps must be small.
title: Crossing a frozen lake
seeds: 20
episodes: 80000
environments:
  lake: {label: FrozenLake, gymnasium: FrozenLake-v1, gamma: 0.99}
algorithms:
  soft:
    label: On-policy Monte Carlo
    method: on-policy
    exploring_starts: true
    min_step_size: 0.005
  q-learning:
    label: Q-learning
    exploring_starts: true
    step_size: 0.02
