"""The hand-written `kasl` area, which reads work records from kasl's local database."""
