//! Pieces of a claim, for checking it on several machines.
//!
//! A piece is an ordinary claim whose filter first asks that the variables be among a list of
//! instances. Its name starts with `piece.`, which no name in a source file can.

use super::{Claim, Expr, ExprKind, Op, Value};

const PREFIX: &str = "piece.";

impl Claim {
    /// The claim for just those of its instances.
    pub fn piece(&self, instances: &[Vec<Value>]) -> Claim {
        let op = |op: Op, args: Vec<Expr>| Expr::new(ExprKind::Op(op, args));
        let variables = (0..self.variables.len()).map(|local| Expr::new(ExprKind::Local(local)));
        let listed = Value::List(instances.iter().cloned().map(Value::List).collect());
        let among =
            op(Op::In, vec![op(Op::List, variables.collect()), Expr::new(ExprKind::Const(listed))]);
        let filter = match &self.filter {
            Some(filter) => op(Op::And, vec![among, filter.clone()]),
            None => among,
        };
        Claim { name: format!("{PREFIX}{}", self.name), filter: Some(filter), ..self.clone() }
    }

    /// The claim and the instances that [`Claim::piece`] makes this one from, if there are any.
    pub fn whole(&self) -> Option<(Claim, Vec<Vec<Value>>)> {
        let (name, filter) = (self.name.strip_prefix(PREFIX)?, self.filter.as_ref()?);
        let (among, filter) = match &filter.kind {
            ExprKind::Op(Op::And, both) => (both.first()?, both.get(1).cloned()),
            _ => (filter, None),
        };
        let ExprKind::Const(Value::List(listed)) = &among.children().last()?.kind else {
            return None;
        };
        let values = |instance: &Value| {
            if let Value::List(values) = instance { Some(values.clone()) } else { None }
        };
        let instances: Vec<Vec<Value>> = listed.iter().map(values).collect::<Option<_>>()?;
        let whole = Claim { name: name.into(), filter, ..self.clone() };
        (whole.piece(&instances) == *self).then_some((whole, instances))
    }
}
