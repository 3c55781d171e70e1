"""One job for each environment, algorithm and seed."""

ARMS = {(folder(e), folder(a)): arm for (e, a), arm in STUDY.arms.items()}

for (environment, algorithm), arm in ARMS.items():
    STAMPS.write(f"train/{environment}/{algorithm}", ["jobs.train"], arm.as_json())


def arm_of(wildcards):
    return ARMS[wildcards.environment, wildcards.algorithm]


wildcard_constraints:
    environment="[^/]+",
    algorithm="[^/]+",
    seed=r"\d+",


rule train:
    input:
        STAMPS.path("train/{environment}/{algorithm}"),
    output:
        f"{RESULTS}/runs/{{environment}}/{{algorithm}}/seed-{{seed}}.npz",
    run:
        train_in_thread(arm_of(wildcards), int(wildcards.seed), output[0], RESULTS / "logs/train.log")
