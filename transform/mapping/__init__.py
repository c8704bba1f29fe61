"""The mapping language: from a YAML file and a source tree to units.

`load` reads a mapping, and `generate` runs it in stages. `match` finds each rule's source files,
`deliveries` works out where they go, `editor` runs the `steps` on their texts and rewrites
`references`, and `render` turns the results into units.
"""
