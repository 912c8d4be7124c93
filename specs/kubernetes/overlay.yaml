version: 1
area: kubernetes
summary: Kubernetes and OpenShift pods, deployments, logs and events.
aliases: [k8s, kube, kubectl, openshift, ocp]
prose: false
tokenBudget: 2750
hooks: toil.areas.kubernetes.hooks
settings: [kinds]
guide: |
  To learn why a workload fails: `pod list`, `pod get`, `event list --object <pod>`, then
  `pod logs --tail 100`, with `--previous` after a crash.
  To release: `deployment set-image`, then `wait` on `deployment get` until `rolledOut`, as after a
  restart or a scale. To undo it: `deployment rollback`. For CPU and memory: `pod top`.
  Any other kind, by any name that kubectl accepts: `resource list ingress`, `resource get ingress <name>`.
  `resource list crd` shows the custom kinds.
  To create or change objects: `resource apply` with their complete manifests. A field that an earlier
  apply set and this one omits is removed.
  Over MCP, a kind outside the core, apps and batch groups has no `spec` and cannot be applied, unless
  the user lists it in the connection's `kinds`.
  A list with no namespace, from the call or the connection, covers all namespaces.
  To change one field, use `api write`. A PATCH with a list is a JSON patch. One with an object
  merges containers by name, as kubectl does; outside the catalogue it replaces entire lists.
  A Secret's values are never shown. Change one with a PATCH of `stringData`.

documents:
  core: https://raw.githubusercontent.com/kubernetes/kubernetes/release-1.35/api/openapi-spec/v3/api__v1_openapi.json
  apps: https://raw.githubusercontent.com/kubernetes/kubernetes/release-1.35/api/openapi-spec/v3/apis__apps__v1_openapi.json
  batch: https://raw.githubusercontent.com/kubernetes/kubernetes/release-1.35/api/openapi-spec/v3/apis__batch__v1_openapi.json
patches:
  - document: core
    description: The one operation of authentication.k8s.io that the connection test needs.
    target: $.paths
    update:
      /apis/authentication.k8s.io/v1/selfsubjectreviews:
        post:
          operationId: createAuthenticationV1SelfSubjectReview
          requestBody: {content: {application/json: {schema: {type: object}}}}
          responses:
            "201": {description: Created, content: {application/json: {schema: {type: object}}}}
  - document: core
    description: The roots of discovery, which have documents of their own.
    target: $.paths
    update:
      /api:
        get:
          operationId: getCoreAPIVersions
          responses: &object-response
            "200": {description: OK, content: {application/json: {schema: {type: object}}}}
      /apis:
        get: {operationId: getAPIVersions, responses: *object-response}
  - document: core
    description: The pod lists of metrics.k8s.io, which a metrics server adds to a cluster.
    target: $.paths
    update:
      /apis/metrics.k8s.io/v1beta1/pods:
        get:
          operationId: listMetricsV1beta1PodMetricsForAllNamespaces
          parameters: [&label-selector {name: labelSelector, in: query, schema: {type: string}}]
          responses: &pod-metrics-response
            "200":
              description: OK
              content:
                application/json:
                  schema: {type: object, properties: {items: {type: array, items: {type: object}}}}
      /apis/metrics.k8s.io/v1beta1/namespaces/{namespace}/pods:
        get:
          operationId: listMetricsV1beta1NamespacedPodMetrics
          parameters: [{name: namespace, in: path, required: true, schema: {type: string}}, *label-selector]
          responses: *pod-metrics-response
  - document: core
    description: A log is always plain text, regardless of the Accept header.
    target: $.paths['/api/v1/namespaces/{namespace}/pods/{name}/log'].get.responses['200'].content['application/json','application/yaml','application/cbor','application/vnd.kubernetes.protobuf']
    remove: true
whoami:
  operation: createAuthenticationV1SelfSubjectReview
  fixed: {body: {apiVersion: authentication.k8s.io/v1, kind: SelfSubjectReview}}
  take: status.userInfo.username
segments: [path]

responses:
  # A gateway that drops the Authorization header makes the request anonymous.
  - status: 403
    when: matches(error_text(), 'User "system:anonymous"')
    error: AUTH
    fix: The token did not reach the API server. Check the baseUrl and any gateway in front of it.
  - status: 404
    operations: [createAuthenticationV1SelfSubjectReview]
    when: kind == 'Status'
    error: UNSUPPORTED
    fix: The connection test needs Kubernetes 1.28 or later.
  - status: 404
    operations: [listMetricsV1beta1NamespacedPodMetrics, listMetricsV1beta1PodMetricsForAllNamespaces]
    error: UNSUPPORTED
    message: The cluster does not serve the Metrics API.
    fix: Have an administrator install metrics-server.
  - status: 409
    when: details.causes[?reason == 'FieldManagerConflict']
    error: CONFLICT
    fix: Another tool or command set these fields. Omit them from the manifest, or overwrite them with force.
  # The kubelet has already sent its 200 when it finds that the container is gone.
  - operations: [readCoreV1NamespacedPodLog]
    when: matches(to_string(@), '\Aunable to retrieve container logs for \S+\s*\Z')
    error: NOT_FOUND
    message: The node no longer has this container's log.
    fix: After a restart, try again with or without previous.
  - operations: [deleteCoreV1NamespacedPod, deleteCoreV1Namespace]
    when: metadata.deletionGracePeriodSeconds > `0` || metadata.finalizers || spec.finalizers
    warning: NOT_READY
    message: "{metadata.name} is terminating, and exists until its grace period and finalizers end."
  - operations: [patchAppsV1NamespacedDeployment]
    when: spec.paused
    warning: NOT_READY
    message: The deployment is paused, so no pod is replaced until it is resumed.

effects:
  # It returns or creates a credential.
  createCoreV1NamespacedServiceAccountToken: delete
  # A read that uses POST, and two deletes that use other methods.
  createAuthenticationV1SelfSubjectReview: read
  createCoreV1NamespacedPodEviction: delete
  replaceCoreV1NamespaceFinalize: delete
  # These give access to a container or a node, where anything can be read or destroyed.
  connectCoreV1GetNamespacedPodAttach: delete
  connectCoreV1PostNamespacedPodAttach: delete
  connectCoreV1GetNamespacedPodExec: delete
  connectCoreV1PostNamespacedPodExec: delete
  connectCoreV1GetNamespacedPodPortforward: delete
  connectCoreV1PostNamespacedPodPortforward: delete
  connectCoreV1GetNamespacedPodProxy: delete
  connectCoreV1HeadNamespacedPodProxy: delete
  connectCoreV1OptionsNamespacedPodProxy: delete
  connectCoreV1PatchNamespacedPodProxy: delete
  connectCoreV1PostNamespacedPodProxy: delete
  connectCoreV1PutNamespacedPodProxy: delete
  connectCoreV1GetNamespacedPodProxyWithPath: delete
  connectCoreV1HeadNamespacedPodProxyWithPath: delete
  connectCoreV1OptionsNamespacedPodProxyWithPath: delete
  connectCoreV1PatchNamespacedPodProxyWithPath: delete
  connectCoreV1PostNamespacedPodProxyWithPath: delete
  connectCoreV1PutNamespacedPodProxyWithPath: delete
  connectCoreV1GetNamespacedServiceProxy: delete
  connectCoreV1HeadNamespacedServiceProxy: delete
  connectCoreV1OptionsNamespacedServiceProxy: delete
  connectCoreV1PatchNamespacedServiceProxy: delete
  connectCoreV1PostNamespacedServiceProxy: delete
  connectCoreV1PutNamespacedServiceProxy: delete
  connectCoreV1GetNamespacedServiceProxyWithPath: delete
  connectCoreV1HeadNamespacedServiceProxyWithPath: delete
  connectCoreV1OptionsNamespacedServiceProxyWithPath: delete
  connectCoreV1PatchNamespacedServiceProxyWithPath: delete
  connectCoreV1PostNamespacedServiceProxyWithPath: delete
  connectCoreV1PutNamespacedServiceProxyWithPath: delete
  connectCoreV1GetNodeProxy: delete
  connectCoreV1HeadNodeProxy: delete
  connectCoreV1OptionsNodeProxy: delete
  connectCoreV1PatchNodeProxy: delete
  connectCoreV1PostNodeProxy: delete
  connectCoreV1PutNodeProxy: delete
  connectCoreV1GetNodeProxyWithPath: delete
  connectCoreV1HeadNodeProxyWithPath: delete
  connectCoreV1OptionsNodeProxyWithPath: delete
  connectCoreV1PatchNodeProxyWithPath: delete
  connectCoreV1PostNodeProxyWithPath: delete
  connectCoreV1PutNodeProxyWithPath: delete
  patchCoreV1NamespacedPodEphemeralcontainers: delete
  replaceCoreV1NamespacedPodEphemeralcontainers: delete

paging:
  by-token: {style: cursor, rows: items, param: continue, next: metadata.continue, size: limit, max: 500}

flags:
  name: {positional: true}
  namespace: {type: string, where: true, required: true}
  anyNamespace: {type: string, where: true}
  allNamespaces: {type: boolean}
  selector: {help: "Labels: app=pay,tier!=db", type: string, to: labelSelector}
  anySelector: {help: "Labels: app=pay", type: string}
  kind: {type: string, positional: true}

views:
  pod-row:
    name: metadata.name
    namespace: metadata.namespace
    # The phase stays Running while a container crashes, so a container's reason comes first.
    # A pod that succeeded may have sidecars that were killed.
    state: &pod-state >-
      metadata.deletionTimestamp && 'Terminating' || status.reason
      || status.phase == 'Succeeded' && 'Succeeded'
      || ([status.initContainerStatuses, status.containerStatuses][].[
        state.waiting.reason, if(state.terminated.exitCode == `0`, `null`, state.terminated.reason)
      ][] | compact(@)[0]) || status.phase
    # A sidecar is an init container that keeps running.
    ready: >-
      concat(
        length([status.containerStatuses[?ready], status.initContainerStatuses[?ready && state.running]][] | compact(@)),
        '/', length([spec.containers, spec.initContainers[?restartPolicy == 'Always']][] | compact(@)))
    restarts: &restarts sum([status.initContainerStatuses, status.containerStatuses][].restartCount)
    node: spec.nodeName
    created: metadata.creationTimestamp
  pod:
    name: metadata.name
    namespace: metadata.namespace
    state: *pod-state
    restarts: *restarts
    node: spec.nodeName
    ip: status.podIP
    owner: concat(metadata.ownerReferences[0].kind, '/', metadata.ownerReferences[0].name)
    labels: metadata.labels
    created: metadata.creationTimestamp
    problems: compact([status.message, status.conditions[?status == 'False'].message][])
    images: spec.containers[].image
    containers: >-
      [status.initContainerStatuses, status.containerStatuses][].compact({
        name: name, ready: ready, restarts: restartCount,
        state: state.waiting.reason || state.terminated.reason || state.running && 'Running',
        message: state.waiting.message || state.terminated.message,
        exitCode: state.terminated.exitCode,
        lastState: lastState.terminated.reason, lastExitCode: lastState.terminated.exitCode})
  deployment-row:
    name: metadata.name
    namespace: metadata.namespace
    replicas: spec.replicas
    ready: status.readyReplicas || `0`
    images: spec.template.spec.containers[].image
  deployment:
    name: metadata.name
    namespace: metadata.namespace
    replicas: spec.replicas
    ready: status.readyReplicas || `0`
    upToDate: status.updatedReplicas || `0`
    # The status describes an older spec until the controller has seen this generation.
    rolledOut: >-
      (status.observedGeneration || `0`) >= metadata.generation
      && (status.updatedReplicas || `0`) == spec.replicas
      && (status.replicas || `0`) == spec.replicas
      && (status.availableReplicas || `0`) == spec.replicas
    images: spec.template.spec.containers[].image
    selector: format_selector(spec.selector)
    problems: status.conditions[?(status == 'True') == (type == 'ReplicaFailure')].message || `[]`
    created: metadata.creationTimestamp

commands:
  namespace list:
    summary: List namespaces.
    keywords: [projects, cluster]
    operation: listCoreV1Namespace
    paging: by-token
    view: {name: metadata.name, state: status.phase, created: metadata.creationTimestamp}
    examples: [{}]

  pod list:
    summary: List pods with their state and restarts.
    keywords: [containers, running, crashing, crashloop]
    flags: {namespace: {use: anyNamespace}, allNamespaces: {}, selector: {}}
    exclusive: [[namespace, allNamespaces]]
    paging: by-token
    cases:
      - when: namespace && !allNamespaces
        operation: listCoreV1NamespacedPod
        function: list_in_namespace
        ifEmpty: &namespace-check
          lookups:
            storedNamespace:
              verifies: namespace
              operation: readCoreV1Namespace
              send: {path.name: namespace}
              take: "`true`"
              fix: Use a name from {command('namespace list')}.
              # A token may list a namespace's objects without the right to read the namespace.
              inconclusive: [403]
      - {operation: listCoreV1PodForAllNamespaces, function: list_everywhere}
    view: pod-row
    examples: [{namespace: pay, selector: app=api}, {allNamespaces: true}]
  pod get:
    summary: Get a pod, its containers and why they stopped.
    keywords: [describe, status, oomkilled, pending]
    operation: readCoreV1NamespacedPod
    flags: {name: {}, namespace: {}}
    view: pod
    examples: [{name: api-5d9c7-x2k4q, namespace: pay}]
  pod logs:
    summary: Read a container's log.
    keywords: [output, stdout, crash]
    operation: readCoreV1NamespacedPodLog
    returns: text
    flags:
      name: {}
      namespace: {}
      container: {}
      previous: {help: From before the last restart}
      since:
        help: 30s, 15m or 2h
        type: string
        pattern: ^[1-9]\d{0,5}[smh]$
        to: {query.sinceSeconds: seconds(@)}
    # The server can apply `tail` only if no other slice is applied first.
    send: {query.tailLines: "if(input('grep') || input('lines'), `null`, input('tail'))"}
    examples:
      - {name: api-5d9c7-x2k4q, namespace: pay, tail: 100}
      - {name: api-5d9c7-x2k4q, namespace: pay, container: app, previous: true, since: 15m, grep: ERROR}
  pod top:
    summary: List pods by CPU or memory use, highest first.
    keywords: [usage, metrics, consumption]
    handler: toil.areas.kubernetes.metrics:list_pod_usage
    uses:
      - {operation: listMetricsV1beta1NamespacedPodMetrics, rows: items, name: list_metrics_in_namespace}
      - {operation: listMetricsV1beta1PodMetricsForAllNamespaces, rows: items, name: list_metrics_everywhere}
    returns: rows
    flags:
      namespace: {use: anyNamespace}
      allNamespaces: {}
      selector: {use: anySelector}
      sort: {type: string, enum: [cpu, memory]}
    exclusive: [[namespace, allNamespaces]]
    ifEmpty: *namespace-check
    resultFields: [name, namespace, cpuMillicores, memoryMiB]
    examples: [{namespace: pay, selector: app=api}, {allNamespaces: true, sort: memory}]
  pod delete:
    summary: Delete a pod.
    keywords: [kill]
    operation: deleteCoreV1NamespacedPod
    flags: {name: {}, namespace: {}}
    view:
      name: metadata.name
      namespace: metadata.namespace
      pending: if(metadata.deletionGracePeriodSeconds > `0` || metadata.finalizers, `true`, `false`)
    examples: [{name: api-5d9c7-x2k4q, namespace: pay}]

  deployment list:
    summary: List deployments with their replicas and images.
    keywords: [workloads, apps, version]
    flags: {namespace: {use: anyNamespace}, allNamespaces: {}, selector: {}}
    exclusive: [[namespace, allNamespaces]]
    paging: by-token
    cases:
      - when: namespace && !allNamespaces
        operation: listAppsV1NamespacedDeployment
        function: list_in_namespace
        ifEmpty: *namespace-check
      - {operation: listAppsV1DeploymentForAllNamespaces, function: list_everywhere}
    view: deployment-row
    examples: [{namespace: pay, selector: app=api}, {allNamespaces: true}]
  deployment get:
    summary: Get a deployment and whether it is rolled out.
    keywords: [rollout, status, image]
    operation: readAppsV1NamespacedDeployment
    flags: {name: {}, namespace: {}}
    view: deployment
    examples: [{name: api, namespace: pay}]
  deployment scale:
    summary: Set a deployment's number of replicas.
    keywords: [resize, instances, up, down]
    operation: patchAppsV1NamespacedDeploymentScale
    flags:
      name: {}
      namespace: {}
      replicas: {type: integer, minimum: 0, required: true, to: {body: "{spec: {replicas: @}}"}}
    view: {name: metadata.name, replicas: spec.replicas || `0`}
    examples: [{name: api, namespace: pay, replicas: 3}]
  deployment restart:
    summary: Replace a deployment's pods by a rolling restart.
    keywords: [rollout, bounce, redeploy]
    operation: patchAppsV1NamespacedDeployment
    idempotent: false
    flags: {name: {}, namespace: {}}
    send:
      body: >-
        {spec: {template: {metadata: {annotations:
          {"kubectl.kubernetes.io/restartedAt": time(ago('0s'))}}}}}
    view: {name: metadata.name, generation: metadata.generation}
    examples: [{name: api, namespace: pay}]
  deployment set-image:
    summary: Set a deployment's container image.
    keywords: [release, deploy, upgrade, tag]
    operation: patchAppsV1NamespacedDeployment
    flags:
      name: {}
      namespace: {}
      image: {type: string, required: true, pattern: "^\\S+$", to: []}
      container: {help: If there are several, type: string, empty: invalid, to: []}
    lookups:
      podSpec: {operation: readAppsV1NamespacedDeployment, take: spec.template.spec}
    refusals:
      - when: "!container && length(podSpec.containers) > `1`"
        message: "The deployment {name} has several containers: {join(', ', podSpec.containers[].name)}."
        fix: Choose one with {flag('container')}.
      # The patch would add a container with this name.
      - when: container && !contains([podSpec.containers, podSpec.initContainers][].name, container)
        code: NOT_FOUND
        message: The deployment {name} has no container {container}.
        fix: "{suggest(container, [podSpec.containers, podSpec.initContainers][].name)}"
    send:
      body: >-
        {spec: {template: {spec: if(
          container && !contains(podSpec.containers[].name, container),
          {initContainers: [{name: container, image: image}]},
          {containers: [{name: container || podSpec.containers[0].name, image: image}]})}}}
    view:
      name: metadata.name
      generation: metadata.generation
      images: "[spec.template.spec.initContainers, spec.template.spec.containers][].image"
    examples: [{name: api, namespace: pay, image: "pay:2.2"}]
  deployment rollback:
    summary: Restore a deployment's previous revision.
    keywords: [rollout, undo, revert]
    handler: toil.areas.kubernetes.rollbacks:roll_back_deployment
    uses:
      - readAppsV1NamespacedDeployment
      - {operation: listAppsV1NamespacedReplicaSet, paging: by-token, name: list_replica_sets}
      - patchAppsV1NamespacedDeployment
    idempotent: false
    flags:
      name: {type: string}
      namespace: {}
      revision: {type: integer, minimum: 1}
    resultFields: [name, revision, changed, images]
    examples: [{name: api, namespace: pay}, {name: api, namespace: pay, revision: 1}]

  # These send the same request for any kind. `uses` names it for deployments, because a path with
  # placeholders for the kind would put every kind in the catalogue, and so within reach of MCP.
  resource list:
    summary: List objects of any kind, such as ingresses.
    help: The kind is a name that kubectl accepts, such as ing, Ingress or ingresses.networking.k8s.io.
    keywords: [custom, crd, ingress, statefulset, node]
    handler: toil.areas.kubernetes.resources:list_resources
    uses: [getCoreAPIVersions, getAPIVersions, listAppsV1NamespacedDeployment]
    returns: rows
    flags: {kind: {}, namespace: {use: anyNamespace}, allNamespaces: {}, selector: {use: anySelector}}
    exclusive: [[namespace, allNamespaces]]
    ifEmpty: *namespace-check
    view: "@"
    examples: [{kind: deployments, namespace: pay, selector: app=api}]
  resource get:
    summary: Get an object of any kind.
    keywords: [custom, crd, ingress, manifest, yaml]
    handler: toil.areas.kubernetes.resources:get_resource
    uses: [getCoreAPIVersions, getAPIVersions, readAppsV1NamespacedDeployment]
    flags: {kind: {}, name: {type: string}, namespace: {use: anyNamespace}}
    view: "@"
    examples: [{kind: deployment, name: api, namespace: pay}]
  resource apply:
    summary: Create or update objects from a YAML or JSON manifest.
    help: A server-side apply. A field that an earlier apply set and this manifest omits is removed.
    keywords: [custom, crd, ingress, deploy]
    handler: toil.areas.kubernetes.manifests:apply_manifest
    uses: [getCoreAPIVersions, getAPIVersions, patchCoreV1NamespacedConfigMap]
    flags:
      manifest: {type: string, required: true, long: true}
      namespace: {use: anyNamespace}
      force: {help: Overwrite fields that others set, type: boolean}
    resultFields: ["applied[].kind", "applied[].name", "applied[].namespace", "applied[].created"]
    examples:
      - namespace: pay
        manifest: "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {mode: live}}"

  event list:
    summary: List cluster events, in no order of time.
    keywords: [warnings, scheduling, backoff]
    flags:
      namespace: {use: anyNamespace}
      allNamespaces: {}
      object: {help: A pod's or other object's name, type: string, pattern: "^[\\w.:-]+$"}
      type: {type: string, enum: [Normal, Warning]}
    exclusive: [[namespace, allNamespaces]]
    send:
      query.fieldSelector: >-
        join(',', compact([concat('involvedObject.name=', object), concat('type=', type)])) || `null`
    paging: by-token
    cases:
      - when: namespace && !allNamespaces
        operation: listCoreV1NamespacedEvent
        function: list_in_namespace
        ifEmpty: *namespace-check
      - {operation: listCoreV1EventForAllNamespaces, function: list_everywhere}
    view:
      time: series.lastObservedTime || lastTimestamp || eventTime || metadata.creationTimestamp
      namespace: metadata.namespace
      type: type
      reason: reason
      object: concat(involvedObject.kind, '/', involvedObject.name)
      count: series.count || count || `1`
      message: message
    examples: [{namespace: pay, object: api-5d9c7-x2k4q, type: Warning}, {allNamespaces: true}]

  job list:
    summary: List batch jobs and how they ended.
    help: A job's pods are `pod list --selector job-name=NAME`.
    keywords: [cronjob, failed]
    flags: {namespace: {use: anyNamespace}, allNamespaces: {}, selector: {}}
    exclusive: [[namespace, allNamespaces]]
    paging: by-token
    cases:
      - when: namespace && !allNamespaces
        operation: listBatchV1NamespacedJob
        function: list_in_namespace
        ifEmpty: *namespace-check
      - {operation: listBatchV1JobForAllNamespaces, function: list_everywhere}
    view:
      name: metadata.name
      namespace: metadata.namespace
      state: >-
        (status.conditions[?status == 'True' && contains(['Complete', 'Failed', 'Suspended'], type)].type | [0])
        || if(status.startTime, 'Running', 'Pending')
      succeeded: status.succeeded || `0`
      failed: status.failed || `0`
      started: status.startTime
      # Only a job that succeeded has a completionTime.
      finished: >-
        status.completionTime
        || (status.conditions[?type == 'Failed' && status == 'True'].lastTransitionTime | [0])
    examples: [{namespace: pay, selector: app=report}, {allNamespaces: true}]

  service list:
    summary: List services with their addresses and ports.
    keywords: [svc, load balancer]
    flags: {namespace: {use: anyNamespace}, allNamespaces: {}, selector: {}}
    exclusive: [[namespace, allNamespaces]]
    paging: by-token
    cases:
      - when: namespace && !allNamespaces
        operation: listCoreV1NamespacedService
        function: list_in_namespace
        ifEmpty: *namespace-check
      - {operation: listCoreV1ServiceForAllNamespaces, function: list_everywhere}
    view:
      name: metadata.name
      namespace: metadata.namespace
      type: spec.type
      ip: spec.clusterIP
      external: >-
        join(',', [spec.externalName, status.loadBalancer.ingress[].not_null(hostname, ip), spec.externalIPs][] | compact(@))
        || `null`
      ports: spec.ports[].concat(port, ':', targetPort, '/', protocol) || `[]`
      selector: join(',', items(spec.selector)[].concat(key, '=', value))
    examples: [{namespace: pay, selector: app=api}, {allNamespaces: true}]

  configmap list:
    summary: List config maps and their keys.
    keywords: [configuration, settings]
    operation: listCoreV1NamespacedConfigMap
    function: list_in_namespace
    paging: by-token
    ifEmpty: *namespace-check
    flags: {namespace: {}, selector: {}}
    view: {name: metadata.name, keys: "keys(merge(data || `{}`, binaryData || `{}`))"}
    examples: [{namespace: pay, selector: app=api}]
  configmap get:
    summary: Get a config map's values.
    keywords: [configuration, settings]
    operation: readCoreV1NamespacedConfigMap
    flags: {name: {}, namespace: {}}
    view: {name: metadata.name, data: "data || `{}`", binaryKeys: "keys(binaryData || `{}`)"}
    examples: [{name: settings, namespace: pay}]
  secret list:
    summary: List secrets and their keys, never their values.
    operation: listCoreV1NamespacedSecret
    function: list_in_namespace
    paging: by-token
    ifEmpty: *namespace-check
    flags: {namespace: {}, selector: {}}
    view: {name: metadata.name, type: type, keys: "keys(data || `{}`)", created: metadata.creationTimestamp}
    examples: [{namespace: pay, selector: app=api}]
