//! The values of names: constants, and local variables that nothing writes to.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell};
use std::ops::Range;

use super::declaration::{DECLARATION_WORDS, Declaration, declared_at, may_write};
use super::expression::{Formula, Names, evaluate, is_integer_type};
use super::outline::Definition;
use super::types::{Aliases, Layout, Type};
use super::uses::Uses;
use super::words::Words;

/// Steps that look-ups may take together: this many, and more for each word. Past that, values are unknown.
const STEPS: usize = 1 << 12;
const STEPS_PER_WORD: usize = 24;
/// Constants that are defined in terms of one another.
const CHAIN: usize = 12;

/// Evaluates expressions of one program.
pub(super) struct Constants<'c, 'w> {
    pub words: &'c Words<'w>,
    definitions: &'c [Definition],
    pub uses: Uses<'c, 'w>,
    aliases: OnceCell<Aliases<'w>>,
    steps: Cell<usize>,
    depth: Cell<usize>,
    /// The words of each argument of the launch that is being read.
    passed: RefCell<Vec<Range<usize>>>,
}

/// The names of an expression that starts at `start`.
struct Context<'x, 'c, 'w> {
    constants: &'x Constants<'c, 'w>,
    start: usize,
}

impl Names for Context<'_, '_, '_> {
    fn value(&self, at: usize, member: Option<&str>) -> Option<Formula> {
        let (constants, at) = (self.constants, self.start + at);
        let value = constants.value(at, member);
        match constants.passed_as(at, member) {
            Some(index) => Some(Formula::Passed { index, constant: value.and_then(|value| value.constant()) }),
            None => value,
        }
    }

    fn ask(&self, query: &str, range: Range<usize>) -> Option<Formula> {
        let (constants, range) = (self.constants, self.start + range.start..self.start + range.end);
        if query == "sizeof" {
            return Some(constants.layout(range)?.size);
        }
        let parameter = |item: &Range<usize>| {
            constants.template_parameter(item.start, constants.words.text(item.start)).filter(|_| item.len() == 1)
        };
        match &constants.words.items(range)[..] {
            [only] => Some(Formula::Has(parameter(only)?, query.into())),
            [first, other] if query == "is_same" && parameter(other).is_none() => {
                Some(Formula::Is(parameter(first)?, Box::new(constants.type_of(other.clone()))))
            }
            _ => None,
        }
    }
}

impl<'c, 'w> Constants<'c, 'w> {
    pub(super) fn new(words: &'c Words<'w>, definitions: &'c [Definition]) -> Self {
        let steps = Cell::new(STEPS + STEPS_PER_WORD * words.all.len());
        Self {
            words,
            definitions,
            uses: Uses::new(words),
            aliases: OnceCell::new(),
            steps,
            depth: Cell::new(0),
            passed: RefCell::default(),
        }
    }

    /// Does `work` with each name that is one of `arguments` standing for that argument.
    pub(super) fn passing<T>(&self, arguments: Vec<Range<usize>>, work: impl FnOnce() -> T) -> T {
        self.passed.replace(arguments);
        let result = work();
        self.passed.take();
        result
    }

    /// Which argument of the launch is just the name at `at`, or its `member`.
    fn passed_as(&self, at: usize, member: Option<&str>) -> Option<usize> {
        let words = self.words;
        self.passed.borrow().iter().position(|argument| {
            let is_whole = match member {
                Some(member) => argument.len() == 3 && words.text(argument.end - 1) == member,
                None => argument.len() == 1,
            };
            is_whole && words.text(argument.start) == words.text(at)
        })
    }

    fn spend(&self, steps: usize) -> Option<()> {
        self.steps.set(self.steps.get().saturating_sub(steps));
        (self.steps.get() > 0).then_some(())
    }

    pub(super) fn formula(&self, range: Range<usize>) -> Option<Formula> {
        self.spend(range.len())?;
        let context = Context { constants: self, start: range.start };
        self.nested(|| evaluate(self.words.all.get(range)?, &context))
    }

    pub(super) fn integer(&self, range: Range<usize>) -> Option<i64> {
        self.formula(range)?.constant()
    }

    /// The three extents of a grid or block size, each where it can be read.
    pub(super) fn extents(&self, range: Range<usize>) -> Option<[Option<Formula>; 3]> {
        let words = self.words;
        let open = range.start + usize::from(matches!(words.text(range.start), "dim3" | "make_uint3"));
        if words.partner(open) + 1 == range.end && matches!(words.text(open), "(" | "{") {
            return self.listed_extents(open);
        }
        if range.len() == 1
            && let Some(declaration) = self.declaration(range.start).filter(|found| self.is_dim3(found))
        {
            return self.declared_extents(&declaration);
        }
        Some([Some(self.formula(range)?), Some(Formula::Integer(1)), Some(Formula::Integer(1))])
    }

    fn listed_extents(&self, open: usize) -> Option<[Option<Formula>; 3]> {
        self.spend(self.words.inside(open).len())?;
        let items = self.words.items(self.words.inside(open));
        if let [only] = &items[..] {
            return self.nested(|| self.extents(only.clone()));
        }
        let mut extents = [const { Some(Formula::Integer(1)) }; 3];
        for (index, item) in items.into_iter().enumerate() {
            *extents.get_mut(index)? = self.formula(item);
        }
        Some(extents)
    }

    fn nested<T>(&self, work: impl FnOnce() -> Option<T>) -> Option<T> {
        let depth = self.depth.get();
        self.depth.set(Some(depth + 1).filter(|&depth| depth < CHAIN)?);
        let result = work();
        self.depth.set(depth);
        result
    }

    fn is_dim3(&self, declaration: &Declaration) -> bool {
        let has = |wanted| declaration.head.clone().any(|at| self.words.text(at) == wanted);
        has("dim3") || has("auto") && self.words.text(declaration.name + 2) == "dim3"
    }

    fn declared_extents(&self, declaration: &Declaration) -> Option<[Option<Formula>; 3]> {
        let initialiser = self.initialiser(declaration)?;
        self.nested(|| self.extents(initialiser))
    }

    /// The type that `range` spells.
    pub(super) fn type_of(&self, range: Range<usize>) -> Type {
        self.aliases.get_or_init(|| Aliases::of(self.words)).resolve(range.map(|at| self.words.text(at)))
    }

    /// The same, with each template argument that is a constant as its value, which is how a symbol shows it.
    pub(super) fn type_with_values(&self, range: Range<usize>) -> Type {
        let words = self.words;
        let mut spelled: Vec<Cow<str>> = Vec::new();
        let mut at = range.start;
        while at < range.end && spelled.len() < DECLARATION_WORDS {
            let ends_argument = |&end: &usize| matches!(words.text(end), "," | ">");
            let is_argument = at > range.start && matches!(words.before(at), "<" | ",");
            if is_argument
                && let Some(end) = words.level(at..range.end).take(DECLARATION_WORDS).find(ends_argument)
                && let Some(value) = self.integer(at..end)
            {
                spelled.push(value.to_string().into());
                at = end;
            } else {
                spelled.push(words.text(at).into());
                at += 1;
            }
        }
        self.aliases.get_or_init(|| Aliases::of(words)).resolve(spelled.iter().map(|word| &**word))
    }

    /// The size and alignment of the type that `range` spells.
    pub(super) fn layout(&self, range: Range<usize>) -> Option<Layout<Formula>> {
        let found = self.type_of(range.clone());
        match self.template_parameter(range.start, &found.base).filter(|_| found.indirections == 0) {
            Some(index) => Some(Layout { size: Formula::SizeOf(index), align: Formula::AlignOf(index) }),
            // `sizeof(*p)` and `sizeof(v[0])` are not the sizes of pointers.
            None if self.words.text(range.start) == "*" || self.words.text(range.end - 1) == "]" => None,
            None => found
                .layout()
                .map(|Layout { size, align }| Layout { size: Formula::Integer(size), align: Formula::Integer(align) }),
        }
    }

    fn definition_around(&self, at: usize) -> Option<&Definition> {
        let after = self.definitions.partition_point(|definition| definition.start <= at);
        self.definitions[..after].last().filter(|definition| at <= self.words.partner(definition.body))
    }

    /// The index of `name` among the template parameters of the definition around `at`.
    pub(super) fn template_parameter(&self, at: usize, name: &str) -> Option<usize> {
        let head = self.definition_around(at)?.template.clone()?;
        self.spend(head.len())?;
        self.words.items(head).into_iter().position(|item| {
            let end = self.words.level(item.clone()).find(|&at| self.words.text(at) == "=").unwrap_or(item.end);
            self.words.before(end) == name
        })
    }

    fn value(&self, at: usize, member: Option<&str>) -> Option<Formula> {
        let words = self.words;
        if let Some(index) = self.template_parameter(at, words.text(at)) {
            return member.is_none().then_some(Formula::Argument(index));
        }
        let declaration = self.declaration(at)?;
        if let Some(member) = member {
            let axis =
                ["x", "y", "z"].iter().position(|&axis| axis == member).filter(|_| self.is_dim3(&declaration))?;
            return self.declared_extents(&declaration)?[axis].take();
        }
        if declaration.head.is_empty() {
            return self.enumerator(declaration.name).map(Formula::Integer);
        }
        let is_integer = declaration.head.clone().any(|at| is_integer_type(words.text(at)) || words.text(at) == "auto")
            || is_integer_type(self.type_of(declaration.head.clone()).base.split(' ').next()?);
        let mut initialiser = self.initialiser(&declaration).filter(|_| is_integer)?;
        if words.text(initialiser.start) == "{" {
            initialiser = words.inside(initialiser.start);
        }
        self.formula(initialiser)
    }

    /// The words of the type with which the name at `at` is declared, there or before.
    pub(super) fn declared_type(&self, at: usize) -> Option<Range<usize>> {
        Some(self.declared_at(at).or_else(|| self.declaration(at))?.head)
    }

    /// The words that give the name at `at` its only value.
    pub(super) fn written_as(&self, at: usize) -> Option<Range<usize>> {
        self.initialiser(&self.declaration(at)?)
    }

    fn enumerator(&self, name: usize) -> Option<i64> {
        let open = self.words.parent(name)?;
        self.spend(self.words.inside(open).len())?;
        let items = self.words.items(self.words.inside(open));
        let earlier = &items[..items.partition_point(|item| item.start <= name)];
        match earlier.iter().rev().enumerate().find(|(_, item)| self.words.text(item.start + 1) == "=") {
            Some((distance, item)) => self.integer(item.start + 2..item.end)?.checked_add(distance as i64),
            None => Some(earlier.len() as i64 - 1),
        }
    }

    /// The declaration that the name at `at` refers to. A qualified name must have only one.
    fn declaration(&self, at: usize) -> Option<Declaration> {
        let is_qualified = self.words.before(at) == "::";
        let mut only = None;
        let mut count = 0;
        for earlier in self.uses.before(at) {
            self.spend(1)?;
            let Some(declaration) = self.declared_at(earlier) else { continue };
            if !is_qualified && declaration.scope.contains(&at) {
                return Some(declaration);
            }
            if self.definition_around(earlier).is_none() {
                (only, count) = (Some(declaration), count + 1);
            }
        }
        only.filter(|_| count == 1)
    }

    fn declared_at(&self, name: usize) -> Option<Declaration> {
        declared_at(self.words, name, |steps| self.spend(steps))
    }

    /// The words that give a declared name its value, if it keeps that value.
    fn initialiser(&self, declaration: &Declaration) -> Option<Range<usize>> {
        let (words, name) = (self.words, declaration.name);
        let has = |wanted: &[&str]| declaration.head.clone().any(|at| wanted.contains(&words.text(at)));
        if has(&["template", "extern", "&", "*"]) || words.parent(name).is_some_and(|open| words.text(open) != "{") {
            return None;
        }
        if !has(&["const", "constexpr"]) {
            // Another file, or any function, can write to a global.
            self.definition_around(name)?;
            for at in self.uses.within(declaration.scope.clone()) {
                let writes = may_write(words, at) && self.declared_at(at).is_none();
                self.spend(1).filter(|()| !writes)?;
            }
        }
        match words.text(name + 1) {
            "(" | "{" => Some(name + 1..words.partner(name + 1) + 1),
            "=" => {
                let mut rest = words.level(name + 2..words.all.len()).take(DECLARATION_WORDS);
                Some(name + 2..rest.find(|&at| matches!(words.text(at), "," | ";"))?)
            }
            _ => None,
        }
    }
}
