version: 1
area: osv
summary: Known vulnerabilities in open-source packages, from OSV.
prose: false
tokenBudget: 750
guide: |
  Needs no token. The names and versions that you query are sent to osv.dev. Names are the
  ecosystem's own, and case-sensitive: `group:artifact` on Maven, the module's path on Go. A version is
  one exact release, not a range. With the warning `UNVERIFIED` or `INCOMPLETE`, an empty list
  does not mean that the package is safe.

documents:
  api: https://raw.githubusercontent.com/google/osv.dev/HEAD/docs/osv_service_v1.swagger.json
baseUrl: https://osv.dev
apiUrls: {osv.dev: https://api.osv.dev}
auth: none
hooks: toil.areas.osv.hooks
whoami: {operation: OSV_GetVulnById, fixed: {path.id: GHSA-jfh8-c2jp-5v3q}, take: "`null`"}

effects:
  OSV_QueryAffected: read
  OSV_QueryAffectedBatch: read
  OSV_DetermineVersion: read

# A query that matches nothing returns `{}`.
omitsEmpty: [OSV_QueryAffected]

responses:
  - status: 400
    operations: [OSV_QueryAffected]
    when: matches(error_text(), '(?i)invalid ecosystem')
    error: INVALID_INPUT
    message: OSV has no such ecosystem.
    fix: Use OSV's name in its exact case, such as npm, PyPI, Maven, Go, crates.io, NuGet, RubyGems or Debian:12.

commands:
  vuln list:
    summary: List the vulnerabilities of a package or a commit.
    keywords: [cve, advisories, security, dependency, library, safe]
    returns: rows
    cases:
      - when: commit
        operation: OSV_QueryAffected
        paging: &by-token {style: cursor, param: page_token, next: next_page_token, rows: vulns}
        flags: {package: {to: []}, ecosystem: {to: []}, version: unsupported}
        refusals:
          # OSV compares full hashes, so an abbreviated one matches nothing.
          - when: "!matches(commit, '\\A([0-9a-fA-F]{40}|[0-9a-fA-F]{64})\\Z')"
            message: "{flag('commit')} must be a full hash of 40 or 64 hex digits, not '{commit}'."
            fix: Get it with `git rev-parse`.
        ifEmpty:
          refusals:
            - when: commit
              warning: UNVERIFIED
              message: No advisory lists this commit. OSV returns the same for one that it has not indexed.
      - handler: toil.areas.osv.vulnerabilities:list_package_vulnerabilities
        uses:
          - {operation: OSV_QueryAffected, paging: *by-token}
          - &batch {operation: OSV_QueryAffectedBatch, name: query_batch}
    flags:
      package: {type: string}
      ecosystem: {help: "npm, PyPI, Maven, Go, crates.io, NuGet…", type: string}
      version: {help: Every version by default, type: string}
      commit: {help: A full git hash, type: string}
    needsOne: [package, commit]
    together: [[package, ecosystem]]
    exclusive: [[package, commit], [version, commit]]
    view:
      id: id
      aliases: aliases || `[]`
      summary: summary
      severity: >-
        database_specific.severity || severity[0].score ||
        (select_affected(affected, input('package'), input('ecosystem'))[].[ecosystem_specific.severity,
        severity[0].score][] | [0])
      fixed: get_fixed_versions(affected, input('package'), input('ecosystem'))
    examples:
      - {package: jinja2, ecosystem: PyPI, version: 2.4.1}
      - {commit: 6879efc2c1596d11a6a6ad296f80063b558d5e0f}
  vuln get:
    summary: Get a vulnerability by its OSV, GHSA or CVE id.
    keywords: [advisory]
    operation: OSV_GetVulnById
    flags: {id: {positional: true}}
    view:
      id: id
      aliases: aliases || `[]`
      upstream: upstream || `[]`
      summary: summary
      severity: database_specific.severity || (affected[].ecosystem_specific.severity | [0])
      vectors: severity[].score || unique(affected[].severity[].score) || `[]`
      published: published
      withdrawn: withdrawn
      affected: >-
        affected[].{package: package.name || ranges[0].repo, ecosystem: package.ecosystem,
        ranges: ranges[].events[] || versions}
      references: references[?type == 'ADVISORY' || type == 'FIX'].url || `[]`
      body: details
    examples: [{id: GHSA-jfh8-c2jp-5v3q}]
  package check:
    summary: Check many packages at once, and list those with vulnerabilities.
    keywords: [audit, scan, dependencies, lockfile, batch, cve]
    handler: toil.areas.osv.packages:check_packages
    uses: [*batch]
    returns: rows
    resultFields: [package, vulns]
    flags:
      purls:
        help: "Such as pkg:npm/lodash@4.17.20"
        schema: {type: array, items: {type: string, pattern: "^pkg:"}, minItems: 1}
        positional: true
        to: []
    examples: [{purls: ["pkg:npm/lodash@4.17.20", "pkg:pypi/jinja2@2.4.1"]}]
