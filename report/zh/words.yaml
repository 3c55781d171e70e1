title: 重要性采样何时可信？
subtitle: 用精确解检验同策略与异策略蒙特卡洛方法
other_edition: {name: English edition, file: report.html}
download: 下载数据
crossref: {sec-prefix: §, eq-prefix: 式}
out_of_date: 本次运行的结果不支持以下内容：

headings:
  why: 为什么要关心
  worlds: 两个小环境
  principles: 原理
  averaging: 对回报取平均
  on-policy: 同策略：怎么做，就学什么
  rho: 异策略：给每个回合加权
  variance: 代价是方差
  estimators: 控制权重
  reuse: 一份日志，多个目标
  experiment: 实验
  learners: 两个算法
  outcome: 结果与原因
  visits: 它们去了哪里
  values: 它们学到的价值
  weights: 权重说明了什么
  contrast: 其他算法
  code: 代码
  updates: 两种更新
  listings: 教程中的代码
  pitfalls: 三个陷阱的实测
  troubleshooting: 故障排查
  guide: 从症状到对策
  flat: 两种不上升的曲线
  logs: 你的日志可信吗？
  references: 参考文献
  ledger: 附录 A：论断核查表
  ablations: 附录 B：每次只改一项
  textbook: 附录 C：教材悬崖
  glossary: 附录 D：术语表
  provenance: 附录 E：复现信息

alt:
  overview: 原始设置下，路线止于悬崖或循环，没有一个种子在教程悬崖上到达终点。修复后的路线到达终点，成功率升至接近全部种子。
  worlds: 四张网格图。最优路线紧贴悬崖，带探索的最佳路线离悬崖更远。
  first-every: 偏差、方差和误差随回合数的变化。每次访问的偏差逐渐消失，几个回合之后其误差超过首次访问。
  episode: 一条六步到达终点的路线。第二步向上，目标策略不会这样走。
  spread: 六幅权重直方图。行为策略探索越多，贪心目标的单峰越向右移，软目标的权重则向左大幅铺开。
  variance: 精确方差随行为策略的 ε 急剧上升；样本方差起初与之一致，随后跌向零。
  infinite: 普通估计来回游走，多数时候低于真值 1；加权估计与真值重合。样本方差跳跃式上升。
  estimators: 四种情形下，六种估计量的偏差、方差和误差随回合数的变化。不作修正的估计和裁剪估计的偏差不消失，其余的会消失。
  clipping: 上限越高，偏差越接近零，标准差越大，因此误差在中间最小。
  reuse: 目标策略越接近行为策略，日志的误差越小；对贪心目标，误差远高于同策略评估。
  visits: 教程悬崖上，原始算法与修复后算法的访问热力图，叠加了路线。
  training: 三个时刻的热力图与路线。异策略的路线已沿底行拉直，同策略的路线仍各不相同。
  values: 四个算法在四个状态上学到的价值随回合数的变化，以及各自的精确目标值。
  policies: 各算法的价值误差图，箭头为贪心动作。只有修复后的异策略算法一片空白。
  weights: 权重直方图，以及训练中权重的均值、方差和最大值。原始设置下均值约为一半，修复后接近 1。
  contrast: Q 学习沿崖边走，Sarsa 沿顶行走，后者回报更高。softmax 的波动接近零，ε-贪心的波动很大。
  diagnosis: 两种故障及其对策的成功率、得到更新的步数比例和最大权重。一种故障更新很少，另一种权重极大。
  calibration: 各组测试日志中每种结论的比例，以及相应区间的覆盖率和宽度。
  ablations: 每项改动下到达终点的种子比例。试探性出发能挽救同策略算法，较低的初始 Q 能挽救异策略算法。
  visits-2: 教材悬崖上的访问热力图，叠加了路线。
  policies-2: 教材悬崖上的价值误差图与贪心动作。
  values-2: 教材悬崖上四个状态学到的价值与精确值。
  weights-2: 教材悬崖上权重的直方图与统计量。

columns:
  episode: [$t$, 动作, 奖励, $\pi$, $b$, $G$, $\rho$, $W$, $C$]
  estimators: [估计量, 公式, 思路]
  outcome: [算法, 回合数, 到达终点的种子, 走最短路线的种子, 价值中位数, 中止的回合]
  guide: [症状, 测量, 原因, 对策]
  ledger: [论断, 检验, 结论, 修复之后]
  arms: [算法, 设置, 到达终点, 最短路线]
  glossary: [术语, 图中的英文, 含义]

actions: {up: 上, right: 右, down: 下, left: 左}
worlds: {article: 教程悬崖, textbook: 教材悬崖}
learners: &learners
  on-policy: 同策略，原始设置
  off-policy: 异策略，原始设置
  on-policy-repaired: 同策略，修复后
  off-policy-repaired: 异策略，修复后
  exploring-starts: 贪心，试探性出发

estimators:
  ordinary: {name: 普通（Ordinary）, idea: "原样使用权重。"}
  weighted: {name: 加权（Weighted）, idea: "把权重归一化，使总和为 1。"}
  clipped: {name: 裁剪（Clipped）, idea: "给权重设固定上限 $c$。"}
  truncated: {name: 截断（Truncated）, idea: "让上限随 $n$ 增长 [@ionides2008]。"}
  per-decision:
    {name: 逐决策（Per-decision）, idea: "每个奖励只用它之前各步的权重 [@precup2000]。"}

verdicts: {holds: 成立, conditional: 有条件成立, fails: 不成立, inconclusive: 无法判定}
ledger:
  measured: "{what}：**{value}**。"
  exact: "精确值：{value}。"
  rule: "规则：{rule}见[@{evidence}]。"

glossary:
  - [同策略, On-policy, 学习生成这些回合的那个策略。也译作在线策略、同轨策略。]
  - [异策略, Off-policy, 学习另一个策略。也译作离线策略、离轨策略。]
  - [行为策略, Behaviour, 生成回合的策略 $b$。]
  - [目标策略, Target, 被评估的策略 $\pi$。]
  - [首次访问与每次访问, "First-visit, Every-visit", 对一个状态，只取回合中第一次访问后的回报，或取全部。]
  - [试探性出发, Exploring starts, 每个回合从随机的状态和动作开始。]
  - [重要性权重, Weight, "$\\pi/b$ 的连乘积：$\\rho$ 取整个回合，$W$ 只取被更新的那一步之后。"]
  - [有效样本量, Effective sample, 加权后的回合相当于目标策略自己的多少个回合。]
  - [裁剪, Clipped, 给**权重**设固定上限，偏差永不消失。常被称为“截断”，本文不这样叫。]
  - [截断重要性采样, Truncated, 给**权重**设随样本量增长的上限，偏差会消失。本文的“截断”只指这一种。]
  - [回合中止, Cut off, "**回合**达到步数上限而被停止，与权重无关。也常被称为“截断”，本文不这样叫。"]

widgets:
  learners: *learners
  case: 情形
  cases:
    greedy: 贪心目标
    soft: 软目标
    slip: 贪心目标，湿滑地面
    negative: 贪心目标，负回报
    positive: 贪心目标，正回报
  episodes: 回合数
  behaviour_epsilon: 行为策略的 ε
  cap: 上限
  weight: 权重 ρ
  share: 回合占比
  zeros: 零权重
  ess: 有效样本量
  variance: ρ 的方差
  sampled_variance: 样本方差（实线）
  exact_variance: 精确方差（虚线）
  exact: 精确值
  estimate: 估计值 ± 一个标准差
  truth: 真值（虚线）
  bias: 偏差
  deviation: 标准差
  error: 均方根误差

provenance:
  estimators: 估计量实验
  seeds: 随机种子
  seed_range: "0 至 {last}，基础种子为 {base}"
  revision: 源码版本
  no_revision: 不是 Git 工作区，请看 tabmc 的版本号
  versions: 软件版本
  command: 重建命令
