a := (1,2,3);
gens := [a];
Add(gens, (3,4));
