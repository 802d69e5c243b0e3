# Prints the median seconds of `Work`, which the benchmark defines in front of this file, and its value.
# It repeats for about a second, and at least three times unless that is long.

times := [];;
repeat
  start := NanosecondsSinceEpoch();;
  value := Work();;
  Add(times, NanosecondsSinceEpoch() - start);
until Length(times) = 1001 or Sum(times) > 20 * 10^9 or Length(times) >= 3 and Sum(times) > 10^9;
Sort(times);

SetPrintFormattingStatus("*stdout*", false);;
Print(Float(times[QuoInt(Length(times) + 1, 2)]) / 1.e9, " ", value, "\n");
QuitGap();
