DOCUMENTS = {
    "core": "kubernetes-core-v1.json.gz",
    "apps": "kubernetes-apps-v1.json.gz",
    "batch": "kubernetes-batch-v1.json.gz",
}


def build_group(name, *kinds):
    """Return the discovery entry of the group `name`, whose version v1 has namespaced `kinds`."""
    resources = [
        {
            "resource": f"{kind.lower()}s",
            "responseKind": {"kind": kind},
            "scope": "Namespaced",
            "verbs": ["get", "list", "patch"],
        }
        for kind in kinds
    ]
    return {"metadata": {"name": name}, "versions": [{"version": "v1", "resources": resources}]}


def build_discovery(*groups):
    return {"kind": "APIGroupDiscoveryList", "items": list(groups)}


def build_template(image):
    containers = [{"name": "app", "image": image}]
    return {"metadata": {"labels": {"app": "api"}}, "spec": {"containers": containers}}


def build_pod_metrics(name, *usages):
    containers = [{"usage": {"cpu": cpu, "memory": memory}} for cpu, memory in usages]
    return {"metadata": {"name": name, "namespace": "pay"}, "containers": containers}


DEPLOYMENT = {
    "metadata": {"name": "api", "namespace": "pay", "uid": "u1", "generation": 2},
    "spec": {"selector": {"matchLabels": {"app": "api"}}, "template": build_template("pay:2.1")},
}
REPLICA_SET = {
    "metadata": {
        "annotations": {"deployment.kubernetes.io/revision": "1"},
        "ownerReferences": [{"uid": "u1", "controller": True}],
    },
    "spec": {"template": build_template("pay:2.0")},
}
RESPONSES = {
    "GET ^/api$": build_discovery(build_group("", "ConfigMap", "Secret")),
    "GET ^/apis$": build_discovery(build_group("apps", "Deployment")),
    "GET /deployments/api$": DEPLOYMENT,
    "PATCH /deployments/api$": DEPLOYMENT,
    "GET /replicasets$": {"items": [REPLICA_SET]},
    "GET ^/apis/metrics": {"items": [build_pod_metrics("api-1", ("250m", "64Mi"))]},
}
