name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:
    inputs:
      hours:
        description: Hours for each seed (a job may last 6 in all)
        default: "2"

permissions:
  contents: read

jobs:
  slow-tests:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: make test-slow

  fuzz:
    runs-on: ubuntu-latest
    timeout-minutes: 355
    strategy:
      fail-fast: false
      matrix:
        seed: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v4
      - name: Take up the last night's corpus
        uses: actions/cache/restore@v4
        with:
          path: |
            fuzz/night/corpus
            fuzz/night/findings
          key: night-${{ matrix.seed }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: night-${{ matrix.seed }}-
      - run: make fuzz-overnight
        env:
          HOURS: ${{ inputs.hours || '2' }}
          SEED: ${{ matrix.seed }}
      - name: Show the summary
        if: ${{ !cancelled() }}
        run: sed 's/^/    /' fuzz/night/summary.txt >>"$GITHUB_STEP_SUMMARY"
      - name: Keep the corpus, after a finding too
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: |
            fuzz/night/corpus
            fuzz/night/findings
          key: night-${{ matrix.seed }}-${{ github.run_id }}-${{ github.run_attempt }}
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: night-${{ matrix.seed }}
          path: fuzz/night
          retention-days: 14
