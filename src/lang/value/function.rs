//! Functions as values.

use std::rc::Rc;

use crate::base::Deep;
use crate::lang::builtins::Builtin;
use crate::lang::eval::Locals;
use crate::lang::term::Lambda;
use crate::puzzle::Owner;

pub enum Function {
    /// With the puzzle in force where it was named.
    Builtin(&'static Builtin, Owner),
    Closure(Deep<Closure>),
}

pub struct Closure {
    pub lambda: Rc<Lambda>,
    pub locals: Locals,
}

impl Function {
    pub fn name(&self) -> &str {
        match self {
            Self::Builtin(builtin, _) => builtin.name,
            Self::Closure(closure) => closure.lambda.name.as_deref().unwrap_or("fn"),
        }
    }

    /// The name with the parameters, as in `length(m, metric:)`.
    pub fn signature(&self) -> String {
        match self {
            Self::Builtin(builtin, _) => builtin.signature(),
            Self::Closure(closure) => {
                format!("{}({})", self.name(), closure.lambda.parameters.join(", "))
            }
        }
    }
}
