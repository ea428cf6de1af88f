"""A CSV board from keyword arguments."""


def format_csv(dataset="MMLU", metric="Accuracy", **scores):
    rows = "".join(f"{dataset},{method},{metric},{value}\n" for method, value in scores.items())
    return f"dataset,method,metric,value\n{rows}"
