# A GitHub Actions workflow that fails when policies/candidate.npz is worse than the baseline.
# Copy it to .github/workflows/. The package is not on PyPI, so keep a clone of it, or a git
# submodule, in vendor/indoor-soccer-env.
name: regression gate
on: push
permissions:
  contents: read
jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "./vendor/indoor-soccer-env[evaluation]"
      # The store holds the baseline's games and the history of earlier commits.
      - uses: actions/cache/restore@v4
        with:
          path: runs/results.db
          key: results-${{ github.run_id }}
          restore-keys: results-
      - run: indoor-soccer compare policies/candidate.npz policies/baseline.npz --team-size 3 --report report.html
      - uses: actions/cache/save@v4
        if: always()
        with:
          path: runs/results.db
          key: results-${{ github.run_id }}
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: report
          path: report.html
