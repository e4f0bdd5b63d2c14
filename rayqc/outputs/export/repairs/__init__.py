"""The corrections that `--repair RULE` applies: one file each, named by the rule's header."""
