title: A maze with cliffs
seeds: 20
environments:
  maze:
    label: The maze
    map: rooms.txt  # beside this file
    states: {Start: [0, 0], By the cliff: [2, 7], Near the goal: [4, 7]}
algorithms:
  soft:
    label: On-policy
    method: on-policy
    episodes: 20000
    exploring_starts: true
  weighted:
    label: Off-policy
    method: off-policy
    episodes: 20000
    exploring_starts: true
    initial_q: -50
    min_step_size: 0.1
    cut_off: drop
