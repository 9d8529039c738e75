"""The lark grammar of the `.circ` language, installed as `lmn_dsl.grammar`."""
