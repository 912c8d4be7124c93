"""`pod top`: the CPU and memory use of pods, from the Metrics API."""

import math
import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from toil.extension import Call, Inputs, UnexpectedResponseError
from toil_generated.kubernetes import pod as pod_api

_QUANTITY = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)([numkMGTPE]?|[KMGTPE]i)")
_MULTIPLIERS = {
    suffix: Decimal(1000) ** exponent
    for exponent, suffix in enumerate(["n", "u", "m", "", "k", "M", "G", "T", "P", "E"], -3)
} | {f"{prefix}i": Decimal(1024) ** exponent for exponent, prefix in enumerate("KMGTPE", 1)}


def list_pod_usage(call: Call, inputs: Inputs) -> list[dict[str, Any]]:
    """Return each pod's usage, summed over its containers, in descending order of `sort`."""
    selector = inputs.get("selector")
    if "namespace" in inputs and not inputs.get("allNamespaces"):
        pods = pod_api.list_metrics_in_namespace(
            call.client, inputs["namespace"], label_selector=selector
        )
    else:
        pods = pod_api.list_metrics_everywhere(call.client, label_selector=selector)
    sort_field = "memoryMiB" if inputs.get("sort") == "memory" else "cpuMillicores"
    rows = map(_build_row, pods)
    return sorted(rows, key=lambda row: (-row[sort_field], row["namespace"], row["name"]))


def _build_row(pod: Mapping[str, Any]) -> dict[str, Any]:
    if not {"metadata", "containers"} <= pod.keys():
        raise UnexpectedResponseError("a pod's metrics", pod)
    usages = [container["usage"] for container in pod["containers"] or []]
    cpu_cores = sum(parse_quantity(usage.get("cpu", "0")) for usage in usages)
    memory_bytes = sum(parse_quantity(usage.get("memory", "0")) for usage in usages)
    # Rounded as kubectl does.
    return {
        "name": pod["metadata"]["name"],
        "namespace": pod["metadata"]["namespace"],
        "cpuMillicores": math.ceil(cpu_cores * 1000),
        "memoryMiB": int(memory_bytes // 2**20),
    }


def parse_quantity(text: str) -> Decimal:
    """Return the value of the Kubernetes quantity `text`, such as `250m` or `64Mi`."""
    if not (match := _QUANTITY.fullmatch(text)):
        raise UnexpectedResponseError("a quantity", text)
    return Decimal(match[1]) * _MULTIPLIERS[match[2]]
