G := Group((1,2));
H := Group((1,2,3));
