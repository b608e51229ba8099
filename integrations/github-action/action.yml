name: berth
description: Fails a job whose change would leave a Kubernetes workload stuck, and puts the cause and a proven fix in its summary.
inputs:
  command:
    description: plan or audit.
    default: plan
  from:
    description: A snapshot or a dump of the cluster. Without one, berth reads the cluster of the job's kubeconfig.
  files:
    description: The manifests to plan, as files or folders, one on each line.
  kustomize:
    description: A Kustomize overlay to plan.
  namespace:
    description: The namespace of manifests that name none, or the one to audit.
  args:
    description: More options for berth, with white space between, such as "--strict --allow service-dark".
  sarif-file:
    description: Where to write the findings as SARIF too.
outputs:
  exit-status:
    description: berth's exit status. It is 1 if a finding fails the run.
    value: ${{ steps.berth.outputs.exit-status }}
  report:
    description: The path of the report in Markdown, for a comment on a pull request.
    value: ${{ steps.berth.outputs.report }}
runs:
  using: composite
  steps:
    - id: berth
      shell: bash
      run: '"$GITHUB_ACTION_PATH/run"'
      # Inputs go through the environment, so that none is read as part of a script.
      env:
        INPUT_COMMAND: ${{ inputs.command }}
        INPUT_FROM: ${{ inputs.from }}
        INPUT_FILES: ${{ inputs.files }}
        INPUT_KUSTOMIZE: ${{ inputs.kustomize }}
        INPUT_NAMESPACE: ${{ inputs.namespace }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
