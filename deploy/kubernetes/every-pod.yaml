# A patch with what all three StatefulSets have in common.
- op: add
  path: /spec/podManagementPolicy
  value: Parallel # etcd's members are not ready until they have met
- op: add
  path: /spec/template/spec/enableServiceLinks
  value: false # they would set GRAPHSIEGE_ and ETCD_ variables, which these programs read as flags
- op: add
  path: /spec/template/spec/automountServiceAccountToken
  value: false
- op: add
  path: /spec/template/spec/terminationGracePeriodSeconds
  value: 30 # longer than GRAPHSIEGE_GRACE
- op: add
  path: /spec/template/spec/securityContext
  value:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    fsGroup: 65532
    fsGroupChangePolicy: OnRootMismatch
    seccompProfile: {type: RuntimeDefault}
- op: add
  path: /spec/template/spec/containers/0/securityContext
  value:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: {drop: [ALL]}
