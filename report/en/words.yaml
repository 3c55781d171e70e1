title: When can importance sampling be trusted?
subtitle: On-policy and off-policy Monte Carlo, checked against exact answers
other_edition: {name: Chinese edition (中文版), file: report.zh.html}
download: Download the data
crossref: {sec-prefix: Section, eq-prefix: Equation}
out_of_date: "This run's results do not bear out what follows:"

headings:
  why: Why it matters
  worlds: Two small worlds
  principles: Principles
  averaging: Averaging returns
  on-policy: "On-policy: learn from what you do"
  rho: "Off-policy: weigh each episode"
  variance: The price is variance
  estimators: Taming the weights
  reuse: One log, many targets
  experiment: The experiment
  learners: Two learners
  outcome: What happens, and why
  visits: Where they go
  values: What they believe
  weights: What the weights show
  contrast: Other learners
  code: Listings
  updates: The two updates
  listings: The tutorial's listings
  pitfalls: Three pitfalls, tried
  troubleshooting: Troubleshooting
  guide: From symptom to remedy
  flat: Two kinds of flat curve
  logs: Can your log be trusted?
  references: References
  ledger: "Appendix A: The ledger of claims"
  ablations: "Appendix B: One change at a time"
  textbook: "Appendix C: The textbook's cliff"
  glossary: "Appendix D: Glossary"
  provenance: "Appendix E: Provenance"

alt:
  overview: At the stated settings the routes end in the cliff or in loops, and no seed reaches the tutorial's goal. The repaired learners' routes reach it, and their success rises to nearly all seeds.
  worlds: Four grids. The optimal routes run beside the cliff, and the best exploring routes keep further away.
  first-every: Bias, variance and error against episodes. Every-visit's bias fades, and its error crosses above first-visit's after a few episodes.
  episode: A six-step route to the goal. The second step goes up, which the target never would.
  spread: Six histograms of weights. As the behaviour explores more, a greedy target's one peak moves right and a soft target's weights spread far to the left.
  variance: The exact variance rises steeply with the behaviour's ε, while the sampled variance follows it at first and then drops towards zero.
  infinite: Ordinary estimates wander, mostly below the true value of 1, while weighted ones sit on it. Sample variances climb in jumps.
  estimators: Bias, variance and error of six estimators against episodes, in four cases. Uncorrected and clipped estimates keep their bias, and the others lose it.
  clipping: As the cap rises, bias shrinks to zero and the standard deviation grows, so the error is least in between.
  reuse: A log's error is lowest for the target nearest its behaviour, and far above on-policy evaluation for the greedy target.
  visits: Heatmaps of visits with routes on top, for the stated and repaired learners on the tutorial's cliff.
  training: Heatmaps and routes at three moments. The off-policy route straightens along the bottom row while the on-policy routes still differ.
  values: Learned values of four states against episodes, for four learners, beside the exact values that they aim at.
  policies: Maps of each learner's error in value, with arrows for its greedy actions. Only the repaired off-policy map is blank.
  weights: Histograms of weights, and their mean, variance and maximum over training. The mean is near a half as stated, and near 1 once repaired.
  contrast: Q-learning's route follows the edge and Sarsa's the top row. Sarsa's return is higher. Softmax's swings are near zero, and ε-greedy's are large.
  diagnosis: Success, the share of steps updated and the largest weight, for two faults and their remedies. One fault has few updates, and the other huge weights.
  calibration: The share of each verdict, and the coverage and width of its intervals, for each group of test logs.
  ablations: The share of seeds that reach the goal under each single change. Exploring starts rescue the on-policy learner, and a low initial Q the off-policy one.
  visits-2: Heatmaps of visits with routes on top, on the textbook's cliff.
  policies-2: Maps of the error in value with greedy actions, on the textbook's cliff.
  values-2: Learned values of four states beside the exact values, on the textbook's cliff.
  weights-2: Histograms and statistics of the weights, on the textbook's cliff.

columns:
  episode: [$t$, Action, Reward, $\pi$, $b$, $G$, $\rho$, $W$, $C$]
  estimators: [Estimator, Estimate, Idea]
  outcome: [Learner, Episodes, Seeds that reach the goal, Seeds on the shortest route, Median value, Episodes cut off]
  guide: [Symptom, Measurement, Cause, Remedy]
  ledger: [Claim, Check, Verdict, Once repaired]
  arms: [Learner, Settings, Reach the goal, Shortest route]
  glossary: [Term, In the figures, Meaning]

actions: {up: up, right: right, down: down, left: left}
worlds: {article: Tutorial's cliff, textbook: Textbook's cliff}
learners: &learners
  on-policy: On-policy, as stated
  off-policy: Off-policy, as stated
  on-policy-repaired: On-policy, repaired
  off-policy-repaired: Off-policy, repaired
  exploring-starts: Greedy, exploring starts

estimators:
  ordinary: {name: Ordinary, idea: "Take the weights as they are."}
  weighted: {name: Weighted, idea: "Rescale them to sum to 1."}
  clipped: {name: Clipped, idea: "Cap them at a fixed $c$."}
  truncated: {name: Truncated, idea: "Let the cap grow with $n$ [@ionides2008]."}
  per-decision:
    {name: Per-decision, idea: "Weigh a reward only by the steps that led to it [@precup2000]."}

verdicts: {holds: Holds, conditional: Conditional, fails: Fails, inconclusive: Inconclusive}
ledger:
  measured: "{what}: **{value}**."
  exact: " Exact: {value}."
  rule: " *Rule:* {rule} See @{evidence}."

glossary:
  - [On-policy, On-policy, Learning about the policy that made the episodes.]
  - [Off-policy, Off-policy, Learning about another policy.]
  - [Behaviour policy, Behaviour, The policy $b$ that makes the episodes.]
  - [Target policy, Target, The policy $\pi$ that is being valued.]
  - [First-visit and every-visit, "First-visit, Every-visit", "Which returns of a state are averaged: the episode's first, or all."]
  - [Exploring starts, Exploring starts, Each episode begins with a random state and action.]
  - [Importance weight, Weight, "The product of $\\pi/b$: $\\rho$ over an episode, $W$ over the steps after an update."]
  - [Effective sample size, Effective sample, How many of the target's own episodes the weighted ones are worth.]
  - [Clipping, Clipped, Capping a *weight* at a fixed number. Its bias never fades.]
  - [Truncated importance sampling, Truncated, Capping a *weight* at a number that grows with the sample. Its bias fades.]
  - [Cut-off episode, Cut off, An *episode* that is stopped at a limit on its steps. No weight is capped.]

widgets:
  learners: *learners
  case: Case
  cases:
    greedy: Greedy target
    soft: Soft target
    slip: Greedy target, slippery floor
    negative: Greedy target, negative return
    positive: Greedy target, positive return
  episodes: Episodes
  behaviour_epsilon: Behaviour's ε
  cap: Cap
  weight: Weight ρ
  share: Share of episodes
  zeros: Zeros
  ess: Effective sample
  variance: Variance of ρ
  sampled_variance: Sample variance (line)
  exact_variance: Exact variance (dashes)
  exact: exact
  estimate: Estimate ± one standard deviation
  truth: True value (dashes)
  bias: Bias
  deviation: Standard deviation
  error: Root mean squared error

provenance:
  estimators: Estimator studies
  seeds: Seeds
  seed_range: "0 to {last}, from base seed {base}"
  revision: Source revision
  no_revision: not a Git checkout; see the version of tabmc
  versions: Versions
  command: To rebuild
