# Save as .github/workflows/nightly.yml in a repository whose root is the workspace, and choose
# "GitHub Actions" as the source under Settings > Pages. See operation.md.
name: Nightly leaderboards

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:
    inputs:
      accept:
        description: A held source whose new reading should be taken

permissions:
  contents: write
  pages: write
  id-token: write

concurrency: nightly

jobs:
  refresh:
    runs-on: ubuntu-latest
    timeout-minutes: 350
    environment: github-pages
    env:
      # This makes GitHub sources outside the catalog private: give public ones `publish = true`.
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      # requirements.txt names the sota-tracker that you run: a wheel or a git+https:// address.
      - run: pip install -r requirements.txt

      # History lives in the assets of a draft release, since caches and artifacts expire.
      - name: Restore the history
        run: |
          gh release list --json tagName --jq '.[].tagName' > "$RUNNER_TEMP/releases"
          grep -qx state "$RUNNER_TEMP/releases" || gh release create state --draft --notes "Tracker state"
          latest=$(gh release view state --json assets --jq '[.assets[] | select(.state == "uploaded") | .name] | max // ""')
          if [ -n "$latest" ]; then
            gh release download state --pattern "$latest" --dir "$RUNNER_TEMP"
            tar -xzf "$RUNNER_TEMP/$latest"
          fi

      - if: inputs.accept
        env:
          SOURCE: ${{ inputs.accept }}
          SOTA_WEBHOOK: ${{ secrets.SOTA_WEBHOOK }}
        run: sota accept -- "$SOURCE"

      # Status 1 means that a source failed or was held, and the rest is worth publishing.
      # A job ends at six hours, so fetching stops at four and the next run resumes.
      - id: refresh
        env:
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
          SOTA_WEBHOOK: ${{ secrets.SOTA_WEBHOOK }}
        run: sota refresh --quiet --time-budget 4h >> "$GITHUB_STEP_SUMMARY" || { [ $? -eq 1 ] && echo trouble=true >> "$GITHUB_OUTPUT"; }

      - name: Save the history, and keep the last seven copies
        run: |
          sota gc
          mkdir -p snapshots alerts
          archive="$RUNNER_TEMP/state-$(date -u +%Y%m%dT%H%M%S).tar.gz"
          tar -czf "$archive" sota.duckdb snapshots alerts
          gh release upload state "$archive"
          gh release view state --json assets --jq '[.assets[].name] | sort | .[:-7][]' |
            xargs -r -n1 gh release delete-asset state --yes

      # GitHub disables the schedule of a public repository after 60 days without activity.
      - name: Commit the date of this month's first run
        continue-on-error: true
        run: |
          date -u +%Y-%m > .last-refresh
          git add .last-refresh
          git diff --cached --quiet && exit 0
          git -c user.name="github-actions[bot]" -c user.email="41898282+github-actions[bot]@users.noreply.github.com" \
            commit -m "Record this month's refresh"
          git pull --rebase --autostash && git push

      - id: pages
        uses: actions/configure-pages@v6
      - run: sota render --base-url "${{ steps.pages.outputs.base_url }}/"
      - name: Keep the site within the 1 GB limit of Pages
        env:
          BASE_URL: ${{ steps.pages.outputs.base_url }}/
        run: |
          fits() { [ "$(du -sb site | cut -f1)" -lt 950000000 ]; }
          fits && exit 0
          echo "::warning::The site exceeds 950 MB, so only its Markdown is published."
          rm -r site && sota render --format md --base-url "$BASE_URL"
          fits || { echo "::error::The site is too large. Filter the largest sources."; exit 1; }
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site
      - uses: actions/deploy-pages@v5

      - if: steps.refresh.outputs.trouble
        run: sota status && exit 1
