"""The sections and sentences that several studies share."""
