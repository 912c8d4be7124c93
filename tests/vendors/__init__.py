"""Test data for the contract tests, in one module per area. A module defines:

DOCUMENTS     Maps the overlay's document names to their files in TOIL_TEST_SPECS.
RESPONSES     Optional. Maps `METHOD regex`, which is searched for in the path, to the mock
              server's response. Only a command that reads a response before its next request
              needs an entry.
CONNECTION    Optional. Additional keys of the connection.
FILES         Optional. Maps the workspace files that the area's examples use to their bytes.
UNDOCUMENTED  Optional. Path prefixes that no API document describes, such as download links.
UNDOCUMENTED_QUERY
              Optional. Text that is removed from the query string before a request is validated.
"""
