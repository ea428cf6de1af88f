# Save as .github/workflows/doctor.yml. Each week it samples every catalog entry, and fails if one
# has moved, is refused or has changed its format. See sources.md.
name: Check the catalog

on:
  schedule:
    - cron: "43 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  doctor:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.15"
      # requirements.txt names the sota-tracker that you run: a wheel or a git+https:// address.
      - run: pip install -r requirements.txt
      # Without --catalog it checks the sources in sota.toml.
      - run: sota doctor --catalog --format markdown >> "$GITHUB_STEP_SUMMARY"
        env:
          GH_TOKEN: ${{ github.token }}
          HF_TOKEN: ${{ secrets.HF_TOKEN }}
