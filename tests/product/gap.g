# Prints `count` random groups as twyst definitions, each followed by GAP's answers as claims.

Reset(GlobalMersenneTwister, seed);;
SetPrintFormattingStatus("*stdout*", false);;

Sym := SymmetricGroup;;
Joined := list -> JoinStringsWithSeparator(list, ", ");;
Spell := function(x)
  if IsBool(x) or IsInt(x) or IsPerm(x) then return String(x); fi;
  if IsGroup(x) then return Concatenation("<", Joined(List(Concatenation(GeneratorsOfGroup(x), [()]), Spell)), ">"); fi;
  return Concatenation("{", Joined(List(x, Spell)), "}");
end;;
Claim := function(source, value) Print(source, " == ", Spell(value), "\n"); end;;

Transitive := function()
  return Random([
    {} -> Sym(Random(3, 10)),
    {} -> AlternatingGroup(Random(4, 12)),
    {} -> WreathProduct(Sym(Random(2, 4)), Sym(Random(2, 4))),
    {} -> WreathProduct(CyclicGroup(IsPermGroup, Random(2, 4)), Sym(Random(3, 8))),
    {} -> WreathProduct(AlternatingGroup(Random(5, 6)), Sym(Random(2, 3))),
    {} -> WreathProductProductAction(Sym(Random(3, 5)), Sym(2)),
    {} -> MathieuGroup(Random([9, 10, 11, 12, 21, 22, 23, 24])),
    {} -> PGL(2, Random([5, 7, 8, 9, 11, 13, 16, 31])),
    {} -> DihedralGroup(IsPermGroup, 2 * Random(3, 20)),
    function()
      local shape, linear, vectors;
      shape := Random([[3, 2], [4, 2], [2, 3], [3, 3], [2, 5]]);
      linear := GeneratorsOfGroup(GL(shape[1], shape[2]));
      vectors := AsSet(GF(shape[2]) ^ shape[1]);
      return Group(Concatenation(List(linear, m -> Permutation(m, vectors)), [Permutation(vectors[2], vectors, \+)]));
    end
  ])();
end;;

# The same generators again on other points: a copy, the action on pairs or blocks, or the sign.
Linked := function(G)
  local orbit, images, shift;
  orbit := Set(Random(Orbits(G)));
  shift := MappingPermListList([1 .. 500], [1 .. 500] + LargestMovedPoint(G));
  images := Random([
    g -> Permutation(g, orbit),
    g -> (1, 2) ^ ((1 - SignPerm(RestrictedPerm(g, orbit))) / 2),
    g -> Permutation(g, Set(Blocks(G, orbit), Set), OnSets),
    function(g)
      if Length(orbit) > 12 then return (); fi;
      return Permutation(g, Combinations(orbit, 2), OnSets);
    end
  ]);
  return Group(List(GeneratorsOfGroup(G), g -> g * images(g) ^ shift));
end;;

RandomSubgroup := function(G, least)
  return Group(List([1 .. Random(least, least + 1)], i -> Random(G) ^ Random([1, 1, 1, 2, 3])));
end;;

RandomGroup := function()
  local G, step;
  repeat
    G := DirectProduct(List([1 .. Random([1, 1, 2, 2, 3])], i -> Transitive()));
    if Random(1, 4) > 1 then G := RandomSubgroup(G, 2); fi;
  until not IsTrivial(G);
  for step in [1 .. Random(0, 2)] do G := Linked(G); od;
  return G ^ Random(Sym(Maximum(LargestMovedPoint(G), Random([1, 1, 100, 200, 300]))));
end;;

Ask := function()
  local G, H, K, a, points, places, stranger, classes, primes;
  G := RandomGroup();
  points := MovedPoints(G);
  H := RandomSubgroup(G, 1);
  stranger := Random(G) * MappingPermListList([Random(points)], [Random(points)]);
  K := RandomSubgroup(G, 2) ^ stranger;
  a := Random(G) ^ Random(1, 6);
  places := Set([1 .. Random(1, Length(points))], i -> Random(points));
  Print("let G = ", Spell(G), "; let H = ", Spell(H), "; let K = ", Spell(K), "; let a = ", a,
    "; let stranger = ", stranger, "; let places = ", Spell(places), "\n");
  Claim("order(G)", Size(G));
  Claim("(stranger in G)", stranger in G);
  Claim("map(derived_series(G), order)", List(DerivedSeriesOfGroup(G), Size));
  Claim("center(G)", Centre(G));
  Claim("stabilizer(G, places)", Stabilizer(G, places, OnTuples));
  Claim("set_stabilizer(G, places)", Stabilizer(G, places, OnSets));
  Claim("centralizer(G, a)", Centralizer(G, a));
  Claim("centralizer(G, H)", Centralizer(G, H));
  Claim("intersection(G, K)", Intersection(G, K));
  Claim("normal_closure(G, H)", NormalClosure(G, H));
  Claim("is_conjugate(G, a, a^stranger)", IsConjugate(G, a, a ^ stranger));
  Claim("is_simple(G)", IsSimpleGroup(G));
  Claim("size(composition_factors(G))", Length(CompositionSeries(G)) - 1);
  Claim("transitivity(G)", Transitivity(G, points));
  Claim("is_primitive(G)", IsPrimitive(G, points));
  primes := PrimeDivisors(Size(G));
  Claim(Concatenation("{order(<generators(sylow(G, p))>) for p in ", Spell(primes), " if sylow(G, p) <= G}"),
    List(primes, p -> p ^ PValuation(Size(G), p)));
  Claim("order(element_of_order(G, order(a)))", Order(a));
  Claim("order(kernel(homomorphism(G, fn(p) => restrict(p, orbits(G)[1]))))", Size(Stabilizer(G, Orbit(G, points[1]), OnTuples)));
  # Past these sizes GAP can take minutes.
  if Size(G) < 10 ^ 12 and Length(points) < 60 then
    Claim("normalizer(G, H)", Normalizer(G, H));
    Claim("is_conjugate(G, H, H^stranger)", RepresentativeAction(G, H, H ^ stranger) <> fail);
    Claim("order(<generators(G / normal_closure(G, H))>)", Index(G, NormalClosure(G, H)));
  fi;
  if Size(G) < 10 ^ 8 and Length(CompositionSeries(G)) < 14 then
    Claim("map(normal_subgroups(G), order)", SortedList(List(NormalSubgroups(G), Size)));
    classes := List(ConjugacyClasses(G), c -> [Order(Representative(c)), Size(c), NrMovedPoints(Representative(c))]);
    # GAP's randomised search now and then misses some classes, and then their sizes do not add up.
    if Sum(classes, c -> c[2]) = Size(G) then
      Claim("{{order(c[1]), c[2]} for c in conjugacy_classes(G)}", SortedList(List(classes, c -> c{[1, 2]})));
      Claim("element_orders(G)", List(Set(classes, c -> c[1]), n -> [n, Sum(Filtered(classes, c -> c[1] = n), c -> c[2])]));
      Claim("minimal_degree(G)", Set(classes, c -> c[3])[2]);
    fi;
  fi;
end;;

# The questions that need a small group. It is a random subgroup, or one from GAP's library on shuffled generators.
Disguised := function(id)
  local G, generators;
  G := Image(SmallerDegreePermutationRepresentation(Image(IsomorphismPermGroup(SmallGroup(id)))));
  generators := [];
  repeat Add(generators, Random(G)); until Size(Group(generators)) = Size(G);
  return Group(generators) ^ Random(Sym(LargestMovedPoint(G) + 3));
end;;

RandomId := order -> [order, Random(1, NumberSmallGroups(order))];;

AskSmall := function()
  local G, H, N, a, order, classes, images;
  if Random(1, 2) = 1 then
    order := Random([16, 24, 32, 48, 54, 64, 72, 81, 96, 120, 128, 144, 243, 336, 360]);
    G := Disguised(RandomId(order));
    H := Disguised(Random([IdGroup(G), RandomId(order), [order, Minimum(IdGroup(G)[2] + 1, NumberSmallGroups(order))]]));
  else
    repeat G := RandomSubgroup(Transitive(), 2); until Size(G) in [2 .. 1500] and Length(CompositionSeries(G)) < 9;
    H := Image(SmallerDegreePermutationRepresentation(RandomSubgroup(G, 3)));
  fi;
  N := Random(NormalSubgroups(G));
  a := Random(G) ^ 2;
  Print("let G = ", Spell(G), "; let H = ", Spell(H), "; let N = ", Spell(N), "; let a = ", a, "\n");
  classes := ConjugacyClassesSubgroups(G);
  Claim("{{order(<generators(K)>), n} for {K, n} in subgroup_classes(G)}", SortedList(List(classes, c -> [Size(Representative(c)), Size(c)])));
  Claim("map(maximal_subgroups(G), order)", SortedList(List(MaximalSubgroups(G), Size)));
  Claim("is_isomorphic(G, H)", IsomorphismGroups(G, H) <> fail);
  Claim("(not is_isomorphic(G, H) or image(homomorphism(G, image(isomorphism(G, H)))) == H)", true);
  Claim("size({K for K in complements(G, N) if <K, N> == G and order(intersection(K, N)) == 1})",
    Number(List(classes, Representative), K -> Size(K) * Size(N) = Size(G) and IsTrivial(Intersection(K, N))));
  Claim("sort(roots(a, 2, using: G))", Filtered(AsSet(G), x -> x ^ 2 = a));
  images := List(GeneratorsOfGroup(G), g -> g ^ Random([1, 1, -1]));
  if GroupHomomorphismByImages(G, G, GeneratorsOfGroup(G), images) <> fail then
    Claim(Concatenation("order(kernel(homomorphism(G, ", Spell(Concatenation(images, [()])), ")))"), 1);
  fi;
end;;

# On a few groups GAP stops with an error of its own. The answers before that still count.
BreakOnError := false;;
for round in [1 .. count] do CALL_WITH_CATCH(Ask, []); CALL_WITH_CATCH(AskSmall, []); od;
Print("done\n");
QuitGap();
