name: Update vendors' APIs

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  actions: write
  contents: write
  issues: write
  pull-requests: write

concurrency: update

defaults:
  run:
    shell: bash

env:
  BRANCH: update-vendors-apis
  PULL_REQUEST_TITLE: Update vendors' APIs
  ISSUE_TITLE: Some areas cannot be updated

jobs:
  update:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      # Only the steps that publish receive the token, not those that read API documents.
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.x"
      - run: ./dev gen --version

      - name: Update
        id: update
        # An area that fails stays unchanged, and the other areas are still updated.
        run: |
          ./dev gen update >"$RUNNER_TEMP/report.md" || echo failed=true >>"$GITHUB_OUTPUT"
          test -s "$RUNNER_TEMP/report.md"
          cat "$RUNNER_TEMP/report.md" >>"$GITHUB_STEP_SUMMARY"
          if [ -n "$(git status --porcelain -- specs generated)" ]; then
            echo changed=true >>"$GITHUB_OUTPUT"
          fi

      - name: Update the snapshots
        if: steps.update.outputs.changed
        # A failure here, such as an exceeded token budget, is reported in the pull request.
        continue-on-error: true
        run: ./dev test tests/contract/test_snapshots.py --snapshot-update

      - name: Open or refresh the pull request
        if: steps.update.outputs.changed
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          git switch --create "$BRANCH"
          git add specs generated tests/contract
          git -c user.name="github-actions[bot]" \
            -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit --message "$PULL_REQUEST_TITLE"
          gh auth setup-git
          git push --force origin "$BRANCH"
          number=$(gh pr list --head "$BRANCH" --json number,isCrossRepository \
            --jq 'map(select(.isCrossRepository | not))[0].number // empty')
          if [ -n "$number" ]; then
            gh pr edit "$number" --body-file "$RUNNER_TEMP/report.md"
          else
            gh pr create --head "$BRANCH" --title "$PULL_REQUEST_TITLE" \
              --body-file "$RUNNER_TEMP/report.md"
          fi
          gh workflow run checks.yml --ref "$BRANCH"

      - name: Open, refresh or close the issue
        if: ${{ !cancelled() && steps.update.outcome == 'success' }}
        env:
          GH_TOKEN: ${{ github.token }}
          FAILED: ${{ steps.update.outputs.failed }}
        run: |
          number=$(gh issue list --app github-actions --json number,title \
            --jq 'map(select(.title == env.ISSUE_TITLE))[0].number // empty')
          if [ -n "$FAILED" ] && [ -n "$number" ]; then
            gh issue edit "$number" --body-file "$RUNNER_TEMP/report.md"
          elif [ -n "$FAILED" ]; then
            gh issue create --title "$ISSUE_TITLE" --body-file "$RUNNER_TEMP/report.md"
          elif [ -n "$number" ]; then
            gh issue close "$number" --comment "Every area updates again."
          fi
