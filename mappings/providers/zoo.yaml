# It continues Roo Code, with the same files. So those are signs of Roo Code alone.
extends: roo
title: Zoo Code
docs: https://github.com/Zoo-Code-Org/Zoo-Code/blob/main/src/core/prompts/sections/custom-instructions.ts
confirmed: [instructions, rules, ignore]
kin: roo
signs: []
folders: [.roo, .roomodes]

permissions:
  verdicts: {allow: zoo-code.allowedCommands, deny: zoo-code.deniedCommands}
