server: {admissionPlugins: [ExtendedResourceToleration, PodNodeSelector, PodTolerationRestriction]}
base: {kind: Pod, metadata.name: web, spec.automountServiceAccountToken: false, spec.containers: [{name: app, image: "app:1"}]}
cases:
  nothing asked: {}
  not best effort: {create: {spec.containers.0.resources: &cpu {requests: {cpu: 100m}}}}
  pod-level request: {create: {spec.resources: *cpu}}
  two devices:
    create:
      spec.containers.0.resources: &gpu {limits: {nvidia.com/gpu: "1"}}
      spec.initContainers: [{name: init, image: "i:1", resources: {limits: {example.com/fpga: "1", cpu: "1"}}}]
  device already tolerated:
    create: {spec.containers.0.resources: *gpu, spec.tolerations: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]}
  device tolerated by value:
    create: {spec.containers.0.resources: *gpu, spec.tolerations: [{key: nvidia.com/gpu, value: present, effect: NoSchedule}]}
  device and everything tolerated:
    create: {spec.containers.0.resources: {limits: {nvidia.com/gpu: "1", cpu: "1"}}, spec.tolerations: [{operator: Exists}]}
  selector added:
    annotations: &pool {scheduler.alpha.kubernetes.io/node-selector: "pool=a, zone = b"}
    create: {spec.nodeSelector: {disk: ssd, pool: a}}
  selector conflicts: {annotations: *pool, create: {spec.nodeSelector: {pool: b}}}
  selector conflicts with a generated name:
    annotations: *pool
    create: {metadata.name: null, metadata.generateName: web-, spec.nodeSelector: {pool: b}}
  selector of a bound pod: {annotations: *pool, create: {spec.nodeName: n1}}
  selector of a runtime class conflicts:
    annotations: *pool
    given: [{kind: RuntimeClass, metadata.name: sandbox, handler: runsc, scheduling.nodeSelector: {pool: b}}]
    create: {spec.runtimeClassName: sandbox}
  selector empty: {annotations: {scheduler.alpha.kubernetes.io/node-selector: ""}}
  selector with an empty value: {annotations: {scheduler.alpha.kubernetes.io/node-selector: "node-role.kubernetes.io/infra="}}
  selector without a value: {annotations: {scheduler.alpha.kubernetes.io/node-selector: pool}}
  selector with a last comma: {annotations: {scheduler.alpha.kubernetes.io/node-selector: "pool=a,"}}
  selector with an unfit key: {annotations: {scheduler.alpha.kubernetes.io/node-selector: "pool!=a"}}
  selector with an unfit value: {annotations: {scheduler.alpha.kubernetes.io/node-selector: "pool=a b"}}
  default tolerations:
    annotations: {scheduler.alpha.kubernetes.io/defaultTolerations: &team '[{"key": "team", "operator": "Equal", "value": "a", "effect": "NoSchedule"}]'}
    create: {spec.containers.0.resources: *cpu}
  default toleration already covered:
    annotations: {scheduler.alpha.kubernetes.io/defaultTolerations: *team}
    create: {spec.tolerations: [{key: team, operator: Exists}]}
  default toleration covers the pod's:
    annotations: {scheduler.alpha.kubernetes.io/defaultTolerations: '[{"Operator": "Exists"}]'}
    create: {spec.tolerations: [{key: team, value: a}]}
  whitelist lacks the usual two: {annotations: {scheduler.alpha.kubernetes.io/tolerationsWhitelist: *team}}
  whitelist met: {annotations: &evictions {scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"operator": "Exists", "effect": "NoExecute"}]'}}
  whitelist lacks memory pressure: {annotations: *evictions, create: {spec.containers.0.resources: *cpu}}
  whitelist lacks the device: {annotations: *evictions, create: {spec.containers.0.resources: *gpu}}
  whitelist allows less time:
    annotations: {scheduler.alpha.kubernetes.io/tolerationsWhitelist: '[{"operator": "Exists", "effect": "NoExecute", "tolerationSeconds": 60}]'}
  whitelist empty: {annotations: {scheduler.alpha.kubernetes.io/tolerationsWhitelist: "[]"}, create: {spec.tolerations: [{key: team, value: a}]}}
  whitelist on update:
    annotations: *evictions
    update:
      spec.tolerations:
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
        - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
        - {key: team, value: a}
