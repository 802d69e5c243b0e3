mod base;
mod group;
mod perm;
#[cfg(test)]
mod testing;
