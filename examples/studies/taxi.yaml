# Taxi is not a grid: a state is the taxi's cell, the passenger's place and the destination.
title: Driving a taxi
seeds: 10
environments:
  taxi: {label: Taxi, gymnasium: Taxi-v4, gamma: 0.99}
algorithms:
  weighted:
    label: Off-policy Monte Carlo
    like: off-policy-repaired
    episodes: 200000
    max_steps: 50
  q-learning:
    label: Q-learning
    episodes: 20000
    exploring_starts: true
