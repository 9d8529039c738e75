"""The `.circ` language.

`parser` has lark turn text into the tree of `syntax`, and `resolver` finds the unknown names in it. `compiler` turns
each expression into a closure over `values`, `namespace` says what names mean, and `program` runs a file's statements
into a network. `build` is the way in.
"""
