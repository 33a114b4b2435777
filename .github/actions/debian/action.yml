name: Run on Debian
description: Runs a command as root in a Debian container that has Rust, Node.js and micromamba
inputs:
  command:
    description: What to run, in the checkout
    required: true
runs:
  using: composite
  steps:
    # The tests make user namespaces and mounts, which an ordinary container may not.
    - shell: bash
      env:
        COMMAND: ${{ inputs.command }}
      run: |
        sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
        docker build --tag writeonce-ci "$GITHUB_ACTION_PATH"
        docker run --rm --privileged --env GITHUB_REF_NAME --volume "$PWD:/checkout" --workdir /checkout \
          writeonce-ci bash -euc "$COMMAND"
