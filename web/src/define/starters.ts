// Definitions to start from.

export const STARTERS: Record<string, string> = {
  "A cut solid": `// Move the cuts with the sliders, or edit the description.
puzzle my_puzzle {
  from geometry("d f 0.7")
}
`,
  "Numbered tokens": `// Two crossing rings of eight tokens.
puzzle rings {
  points 1..14
  move L = (1 2 3 4 5 6 7 8)
  move R = (3 9 1 10 11 12 13 14)
}

use rings
check "every arrangement can be made": order(group()) == 14!
`,
  "Named pieces": `// Three faces of a 2x2x2. A piece is spelt with its faces, clockwise.
puzzle pocket {
  faces u r f d l b
  pieces corners = urf ufl ulb ubr dfr dlf dbl drb
  move U = (urf ufl ulb ubr)
  move R = (urf bru drb frd)
  move F = (urf rdf dlf luf)
}

use pocket
check order(group()) == 3674160
`,
  "A slip to find": `// The 2x2x2 as numbered stickers, copied with one wrong number.
puzzle copied {
  points 1..24
  move U = (1 2 4 3)(5 17 13 9)(6 18 14 10)
  move L = (5 6 8 7)(1 9 21 20)(3 11 23 18)
  move F = (9 10 12 11)(3 13 22 8)(4 15 21 6)
  move R = (13 14 16 15)(2 19 22 10)(4 17 24 11)
  move B = (17 18 20 19)(1 7 24 14)(2 5 23 16)
  move D = (21 22 24 23)(7 11 15 19)(8 12 16 20)
}
`,
};
