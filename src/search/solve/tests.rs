//! Solvers against brute force.
