# Times GAP on a group. The benchmark puts `generators` and `elements` in front of this file.
# It prints: order, seconds for the order, members among the elements, seconds for one test.

MedianSeconds := function(repeats, work)
  local times, run, start;
  times := [];
  for run in [1 .. repeats] do
    start := NanosecondsSinceEpoch();
    work();
    Add(times, NanosecondsSinceEpoch() - start);
  od;
  Sort(times);
  return Float(times[QuoInt(repeats + 1, 2)]) / 1.e9;
end;;

# A new group each time, since GAP remembers a group's order.
orderSeconds := MedianSeconds(201, function() Size(Group(generators)); end);;

G := Group(generators);;
CountMembers := function()
  local members, p;
  members := 0;
  for p in elements do
    if p in G then members := members + 1; fi;
  od;
  return members;
end;;
members := CountMembers();;
testSeconds := MedianSeconds(51, CountMembers) / Length(elements);;

SizeScreen([4096, 24]);;
Print(Size(G), " ", orderSeconds, " ", members, " ", testSeconds, "\n");
QuitGap();
