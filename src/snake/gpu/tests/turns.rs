//! Which of a policy's loops count their turns. A wrong answer would hang a driver with no cap.

use crate::snake::game::Rules;
use crate::snake::gpu::plan::Plan;
use crate::snake::gpu::source::{Kernel, source};
use crate::snake::gpu::user;
use crate::snake::policy::{Policy, Shader};
use naga::{Expression, Literal};

/// What each loop that counts is charged for a turn, inner loops first.
fn charges(body: &str) -> Vec<u32> {
    let helpers = "fn clear(i: ptr<function, u32>) { *i = 0u; }
        fn four() { for (var i = 0; i < 4; i++) {} }";
    let own = format!("{helpers} fn policy(view: View) -> u32 {{ {body} return 0u; }}");
    let (shader, rules) = (Shader::new("own", &own), Rules::classic());
    let plan = Plan::new(rules.clone().into(), &Default::default()).unwrap();
    let rollout = source(&plan, false, Kernel::Rollout(&Policy::Wgsl(shader.clone()), true));
    let module = user::build(&shader, &rules, &rollout, Ok).unwrap();
    let named = |name| module.functions.fetch_if(|it| it.name.as_deref() == Some(name)).unwrap();
    let expressions = &module.functions[named("policy")].expressions;
    let expressions = Vec::from_iter(expressions.iter().map(|(_, expression)| expression));
    let charge = |pair: &[&Expression]| match *pair {
        [&Expression::Literal(Literal::U32(turns)), &Expression::CallResult(function)] => {
            (function == named("is_out_of_turns")).then_some(turns)
        }
        _ => None,
    };
    expressions.windows(2).filter_map(charge).collect()
}

#[test]
fn a_short_loop_is_left_alone_and_charged_to_the_loop_round_it() {
    for (body, expected) in [
        ("for (var i = 0u; i < ACTION_COUNT; i++) { four(); }", &[][..]),
        ("for (var i = 0; i < 64; i += 1) { if view.has_food { continue; } }", &[]),
        ("for (var i = 0; i < 65; i++) {}", &[1]),
        ("for (var i = 0; i < 13; i++) { four(); }", &[5]),
        ("loop { for (var i = -1; i <= 1; i++) { four(); } four(); }", &[20]),
        ("for (var i = 0; i < 4; i++) { loop {} }", &[1]),
    ] {
        assert_eq!(charges(body), expected, "{body}");
    }
}

#[test]
fn a_loop_that_only_looks_short_counts_its_turns() {
    for body in [
        "for (var i = 0u; i < 4u; i++) { i = 0u; }",
        "for (var i = 0u; i < 4u; i++) { i -= 1u; }",
        "for (var i = 0u; i < 4u; i++) { let p = &i; *p = 0u; }",
        "for (var i = 0u; i < 4u; i++) { clear(&i); }",
        "for (var i = 0u; i < 4u; i += 0u) {}",
        "for (var i = 0; i < 4; i--) {}",
        "for (var i = -2000000000; i < 4; i++) {}",
        "for (var i = view.head.x; i < 4; i++) {}",
        "for (var i = 0u; i < view.steps; i++) {}",
        "for (var i = 4294967290u; i <= 4294967295u; i++) {}",
        "for (var i = 2147483640; i <= 2147483647; i++) {}",
        "var j = 0; for (var i = 0; i < 4; j++) {}",
        "var j = 0; for (var i = 0; i < 4; i = j + 1) {}",
        "var i = 0; let stale = i; for (; stale < 4; i++) {}",
        "var i = 0; let stale = i; for (; i < 4; i = stale + 1) {}",
        "var i = 0; loop { if i < 4 {} else {} continuing { i++; } }",
        "var i = 0; i = -99; for (; i < 4; i++) {}",
    ] {
        assert_eq!(charges(body), [1], "{body}");
    }
}
