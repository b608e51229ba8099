# Copy this file into k9s's plugins folder. It needs berth and less on the PATH, and changes nothing in the cluster.
# Names reach berth as arguments, and never as part of the shell's script.
plugins:
  berth-why:
    shortCut: Shift-Y
    description: Why stuck
    scopes: [pods, deployments, statefulsets, daemonsets, replicasets, jobs, cronjobs, persistentvolumeclaims]
    command: env
    args: [KUBECONFIG=$KUBECONFIG, sh, -c, 'berth "$@" 2>&1 | less', sh,
           why, --context=$CONTEXT, --namespace=$NAMESPACE, $RESOURCE_NAME/$NAME]
  berth-fix:
    shortCut: Shift-Q
    description: Proven fixes
    scopes: [pods, deployments, statefulsets, daemonsets, replicasets, jobs, cronjobs, persistentvolumeclaims]
    command: env
    args: [KUBECONFIG=$KUBECONFIG, sh, -c, 'berth "$@" 2>&1 | less', sh,
           fix, --context=$CONTEXT, --namespace=$NAMESPACE, $RESOURCE_NAME/$NAME]
  berth-where:
    shortCut: Shift-W
    description: Where it fits
    scopes: [pods, deployments, statefulsets, daemonsets, replicasets, jobs, cronjobs]
    command: env
    args: [KUBECONFIG=$KUBECONFIG, sh, -c, 'berth "$@" 2>&1 | less', sh,
           where, --context=$CONTEXT, --namespace=$NAMESPACE, $RESOURCE_NAME/$NAME]
  berth-drain:
    shortCut: Shift-Y
    description: Plan a drain
    scopes: [nodes]
    command: env
    args: [KUBECONFIG=$KUBECONFIG, sh, -c, 'berth "$@" 2>&1 | less', sh,
           plan, --context=$CONTEXT, --drain=$NAME]
