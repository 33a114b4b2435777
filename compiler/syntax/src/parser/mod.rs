//! Tokens to a tree, by recursive descent.
//!
//! A rule that cannot go on reports why and returns [`Reported`]. The nearest statement, member or declaration
//! then skips what is left of itself (see `recovery`), so one mistake gives one diagnostic.

mod class;
mod control;
mod declaration;
mod expression;
mod modifiers;
mod number;
mod primary;
mod recovery;
mod statement;
mod text;
mod types;

use smallvec::SmallVec;

use crate::Arena;
use crate::ast::{File, MAX_NESTING, Name};
use crate::diagnostic::{Code, Diagnostic};
use crate::lexer::{Kind, Token, lex};
use crate::source::{FileId, Span};

/// Parses one file. `flags` are the names for which `#if` holds.
pub fn parse<'a>(
    file: FileId,
    text: &'a str,
    arena: &'a Arena,
    flags: &[String],
    diagnostics: &mut Vec<Diagnostic>,
) -> File<'a> {
    let lexed = lex(file, text, flags, diagnostics);
    let mut parser = Parser {
        file,
        text,
        arena,
        tokens: lexed.tokens,
        at: 0,
        context: Context::BLOCK,
        depth: 0,
        deepest: 0,
        declaration_start: 0,
        last_failure: None,
        lost_tokens: lexed.damaged,
        damaged: lexed.damaged,
        diagnostics: Vec::new(),
    };
    let tree = parser.file();
    diagnostics.append(&mut parser.diagnostics);
    tree
}

/// A rule failed, and has said why.
struct Reported;

type Parsed<T> = Result<T, Reported>;

/// Collects a node's children before they are copied to the arena.
type List<T> = SmallVec<T, 4>;

#[derive(Clone, Copy)]
struct Context {
    newlines_count: bool,
    /// Directly in the header of `if`, `while`, `for` or `switch`, where `Name {` is not a constructor.
    in_header: bool,
}

impl Context {
    const BLOCK: Context = Context { newlines_count: true, in_header: false };
    const BRACKETS: Context = Context { newlines_count: false, in_header: false };
}

struct Parser<'a> {
    file: FileId,
    text: &'a str,
    arena: &'a Arena,
    tokens: Vec<Token>,
    at: usize,
    context: Context,
    /// How many nodes are open around this one.
    depth: usize,
    /// The greatest depth within the operand being read. Wrapping the operand, as `.f` does, adds one.
    deepest: usize,
    /// The first token of the innermost declaration or member.
    declaration_start: usize,
    /// The token at which a rule last failed.
    last_failure: Option<usize>,
    /// The lexer may have dropped the end of the file.
    lost_tokens: bool,
    /// See [`File::damaged`].
    damaged: bool,
    diagnostics: Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    fn token(&self) -> Token {
        self.tokens[self.at]
    }

    fn peek(&self, ahead: usize) -> Token {
        self.tokens[(self.at + ahead).min(self.tokens.len() - 1)]
    }

    fn previous(&self) -> Token {
        self.tokens[self.at.saturating_sub(1)]
    }

    fn kind(&self) -> Kind {
        self.token().kind
    }

    fn is(&self, kind: Kind) -> bool {
        self.kind() == kind
    }

    /// Whether the next token is `kind`, and on this line.
    fn is_followed_by(&self, kind: Kind) -> bool {
        self.peek(1).kind == kind && !self.peek(1).starts_line
    }

    /// Whether this is a word that is special only by position, such as `static`.
    fn is_word(&self, word: &str) -> bool {
        self.is(Kind::Name) && self.text_of(self.token()) == word
    }

    /// Whether this is `name:`, where even a keyword is just a name.
    fn is_field_name(&self) -> bool {
        self.peek(1).kind == Kind::Colon && self.kind().is_word()
    }

    /// Whether a line end that counts lies before this token.
    fn is_on_new_line(&self) -> bool {
        self.token().starts_line && self.context.newlines_count
    }

    fn text_of(&self, token: Token) -> &'a str {
        &self.text[token.start as usize..token.end as usize]
    }

    fn span_of(&self, token: Token) -> Span {
        Span { file: self.file, start: token.start, end: token.end }
    }

    fn span(&self) -> Span {
        self.span_of(self.token())
    }

    /// From `start` to the last token taken.
    fn span_from(&self, start: Span) -> Span {
        Span { end: self.previous().end.max(start.start), ..start }
    }

    fn advance(&mut self) -> Span {
        let span = self.span();
        if !self.is(Kind::End) {
            self.at += 1;
        }
        span
    }

    /// A node that this token spells by itself.
    fn one_token<T>(&mut self, node: T) -> T {
        self.advance();
        node
    }

    fn eat(&mut self, kind: Kind) -> bool {
        let found = self.is(kind);
        if found {
            self.advance();
        }
        found
    }

    fn expect(&mut self, kind: Kind) -> Parsed<Span> {
        if self.is(kind) { Ok(self.advance()) } else { Err(self.expected(kind.describe())) }
    }

    fn take_name(&mut self) -> Name<'a> {
        Name { text: self.text_of(self.token()), span: self.advance() }
    }

    /// `what` completes "expected …".
    fn name(&mut self, what: &str) -> Parsed<Name<'a>> {
        if self.is(Kind::Name) {
            return Ok(self.take_name());
        }
        if self.kind().is_keyword() && !self.token().starts_line {
            let help = format!("{} is a keyword, and can name only a field", self.kind().describe());
            return Err(self.expected_with_help(what, &help));
        }
        Err(self.expected(what))
    }

    fn field_name(&mut self) -> Parsed<Name<'a>> {
        if self.kind().is_word() { Ok(self.take_name()) } else { Err(self.expected("a field name")) }
    }

    fn alloc<T: Copy>(&self, node: T) -> &'a T {
        self.arena.alloc(node)
    }

    fn slice<T: Copy>(&self, nodes: &[T]) -> &'a [T] {
        self.arena.alloc_slice_copy(nodes)
    }

    fn within<T>(&mut self, context: Context, rule: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.context, context);
        let result = rule(self);
        self.context = outer;
        result
    }

    /// Every recursive rule passes through here.
    fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth >= MAX_NESTING {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let outer_deepest = std::mem::replace(&mut self.deepest, self.depth);
        let result = rule(self);
        self.deepest = self.deepest.max(outer_deepest);
        self.depth -= 1;
        result
    }

    /// Counts a node that is put around what has already been read, which deepens the tree without any recursion.
    fn wrap(&mut self) -> Parsed<()> {
        self.deepest += 1;
        if self.deepest > MAX_NESTING { Err(self.too_deep()) } else { Ok(()) }
    }

    #[cold]
    fn too_deep(&mut self) -> Reported {
        let deep =
            Diagnostic::new(Code::Limit, self.span(), format!("this is nested more than {MAX_NESTING} deep"));
        // Whatever follows at this depth is the same mistake.
        if self.diagnostics.last().is_some_and(|last| last.code == Code::Limit)
            && self.declaration_has_failed()
        {
            return Reported;
        }
        self.fail(deep.help("move a part into a `let` or a function of its own"))
    }

    /// `open`, elements separated by commas, and `close`.
    fn list<T: Copy>(
        &mut self,
        open: Kind,
        close: Kind,
        element: fn(&mut Self) -> Parsed<T>,
    ) -> Parsed<&'a [T]> {
        let opener = self.expect(open)?;
        self.within(Context::BRACKETS, |parser| {
            let mut elements = List::new();
            while !parser.eat(close) {
                elements.push(element(parser)?);
                // Between braces they are fields, which a newline separates too.
                let at_next_field =
                    close == Kind::CloseBrace && parser.token().starts_line && parser.is_field_name();
                if !parser.eat(Kind::Comma) && !parser.is(close) && !at_next_field {
                    return Err(parser.unclosed(opener, &format!("`,` or {}", close.describe())));
                }
            }
            Ok(parser.slice(&elements))
        })
    }

    /// Passes over a bracketed group whose contents mean nothing to the compiler.
    fn skip_group(&mut self) -> Parsed<()> {
        let opener = self.span();
        let mut closers = List::new();
        loop {
            match self.kind() {
                Kind::OpenParen => closers.push(Kind::CloseParen),
                Kind::OpenBracket => closers.push(Kind::CloseBracket),
                Kind::OpenBrace => closers.push(Kind::CloseBrace),
                found @ (Kind::CloseParen | Kind::CloseBracket | Kind::CloseBrace | Kind::End) => {
                    if let Some(wanted) = closers.pop().filter(|&wanted| wanted != found) {
                        return Err(self.unclosed(opener, wanted.describe()));
                    }
                }
                _ => {}
            }
            self.advance();
            if closers.is_empty() {
                return Ok(());
            }
        }
    }
}
