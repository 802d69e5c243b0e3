// Texts to check, each with a mistake in it.

export const SAMPLES: Record<string, string> = {
  Notes: `# Notes on the cube

The sequence \`R U\` has order 105, and \`R U R' U'\` has order 4.

The commutator \`[R' D R, U]\` cycles three corners.

| Case | Algorithm |
| --- | --- |
| H perm | M2 U M2 U2 M2 U M2 |
| Ua perm | M2 U M U2 M' U M2 |
| Z perm | M' U M2 U M2 U M' U2 M2 |
| T perm | R U R' U' R' F R2 U' R' U R U R' F' |
`,
  "A sheet": `Name,Algorithm,Moves
Sune,R U R' U R U2 R',7
Antisune,R U2 R' U' R U' R',7
OLL 45,F R U R' U' F',6
OLL 33,R U R' U' R' F R F,8
`,
};
