//! The part of cdb's command language that our scripts use, after Microsoft's reference.
//!
//! All else is refused, and so is whatever cdb takes but might read in another way: a number whose
//! radix depends on a setting, or a variable without its `@`.

/// "Using debugger commands" gives this limit.
pub const MAX_LINE: usize = 4096;
const VARIABLES: usize = 20;
/// MASM's binary operators, from the loosest. It has no `&&` or `||`.
const LEVELS: [&[&str]; 5] = [&["|"], &["&"], &["==", "!=", "<"], &["+", "-"], &["*"]];

pub type Parsed<T> = Result<T, String>;

#[derive(Debug)]
pub enum Expression {
    Number(u64),
    Variable(usize),
    Register(&'static str),
    /// So many bytes of memory.
    Read(u32, Box<Expression>),
    Binary(&'static str, Box<Expression>, Box<Expression>),
}

#[derive(Debug)]
pub enum Command {
    Nothing,
    Assign(usize, Expression),
    Print(String, Vec<Expression>),
    Dump {
        address: Expression,
        words: Expression,
    },
    If(Expression, Vec<Command>),
    For {
        start: Box<Command>,
        condition: Expression,
        step: Box<Command>,
        body: Vec<Command>,
    },
    Break {
        id: usize,
        once: bool,
        address: Expression,
        /// cdb reads these only when the breakpoint is hit.
        commands: String,
    },
    Enable(Vec<usize>, bool),
    ClearAll,
    Go,
    Detach,
}

pub fn parse_line(line: &str) -> Parsed<Vec<Command>> {
    if line.len() > MAX_LINE {
        return Err(format!("a line of {} characters", line.len()));
    }
    if line.trim().is_empty() {
        return Err("a blank line, which repeats the last command".to_owned());
    }
    let mut parser = Parser(line);
    let commands = parser.commands()?;
    match parser.0.trim() {
        "" => Ok(commands),
        _ => parser.fail("a semicolon"),
    }
}

/// The text that is left.
struct Parser<'a>(&'a str);

impl<'a> Parser<'a> {
    fn fail<T>(&self, expected: &str) -> Parsed<T> {
        Err(format!("expected {expected} at '{:.40}'", self.0))
    }

    fn eat(&mut self, token: &str) -> bool {
        let rest = self.0.trim_start().strip_prefix(token);
        self.0 = rest.unwrap_or(self.0);
        rest.is_some()
    }

    fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.eat(token) {
            Ok(())
        } else {
            self.fail(token)
        }
    }

    /// Takes no space before it.
    fn run_of(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let (run, rest) = self
            .0
            .split_at(self.0.find(|c| !belongs(c)).unwrap_or(self.0.len()));
        self.0 = rest;
        run
    }

    fn decimal(&mut self) -> Parsed<usize> {
        let digits = self.run_of(|c| c.is_ascii_digit());
        digits.parse().or_else(|_| self.fail("a decimal number"))
    }

    fn commands(&mut self) -> Parsed<Vec<Command>> {
        let mut commands = vec![self.command()?];
        while self.eat(";") {
            if matches!(commands.last(), Some(Command::Go)) {
                return self.fail("nothing after a command that resumes");
            }
            commands.push(self.command()?);
        }
        Ok(commands)
    }

    fn block(&mut self) -> Parsed<Vec<Command>> {
        self.expect("{")?;
        let commands = self.commands()?;
        self.expect("}").map(|()| commands)
    }

    fn command(&mut self) -> Parsed<Command> {
        if self.eat("*") {
            self.0 = "";
            return Ok(Command::Nothing);
        }
        self.0 = self.0.trim_start();
        Ok(match self.run_of(|c| c.is_ascii_lowercase() || c == '.') {
            ".expr" => self.expect("/s masm").map(|()| Command::Nothing)?,
            "r" => {
                self.expect("$t")?;
                let variable = self.variable()?;
                self.expect("=")?;
                Command::Assign(variable, self.expression()?)
            }
            ".printf" => self.print()?,
            "dd" => {
                self.expect("/c8 ")?;
                let address = self.expression()?;
                self.expect("L")?;
                let words = self.expression()?;
                Command::Dump { address, words }
            }
            ".if" => Command::If(self.bracketed()?, self.block()?),
            ".for" => self.for_loop()?,
            "bp" => Command::Break {
                id: self.decimal()?,
                once: self.eat("/1 "),
                address: self.expression()?,
                commands: self.string()?,
            },
            "be" => Command::Enable(self.ids()?, true),
            "bd" => Command::Enable(self.ids()?, false),
            "bc" => self.expect("*").map(|()| Command::ClearAll)?,
            "g" | "gc" => Command::Go,
            "qd" => Command::Detach,
            other => return Err(format!("the command '{other}'")),
        })
    }

    fn print(&mut self) -> Parsed<Command> {
        let format = self.string()?;
        let mut arguments = Vec::new();
        while self.eat(",") {
            arguments.push(self.expression()?);
        }
        let specifiers = [format.matches('%').count(), format.matches("%08x").count()];
        if specifiers != [arguments.len(); 2] {
            return Err(format!("{} arguments for '{format}'", arguments.len()));
        }
        Ok(Command::Print(format, arguments))
    }

    fn for_loop(&mut self) -> Parsed<Command> {
        self.expect("(")?;
        let start = Box::new(self.command()?);
        self.expect(";")?;
        let condition = self.expression()?;
        self.expect(";")?;
        let step = Box::new(self.command()?);
        self.expect(")")?;
        let body = self.block()?;
        Ok(Command::For {
            start,
            condition,
            step,
            body,
        })
    }

    fn ids(&mut self) -> Parsed<Vec<usize>> {
        let ids = self
            .run_of(|c| c.is_ascii_digit() || c == ' ')
            .split_whitespace();
        let ids: Vec<_> = ids.map(|id| id.parse().unwrap()).collect();
        if ids.is_empty() {
            self.fail("a breakpoint's id")
        } else {
            Ok(ids)
        }
    }

    fn string(&mut self) -> Parsed<String> {
        self.expect("\"")?;
        let mut text = String::new();
        let mut rest = self.0.chars();
        loop {
            text.push(match rest.next() {
                Some('"') => break,
                Some('\\') => match rest.next() {
                    Some('n') => '\n',
                    Some(escaped @ ('"' | '\\')) => escaped,
                    _ => return self.fail("a known escape"),
                },
                // One level of escaping too few leaves a line break inside a command.
                Some('\n') | None => return self.fail("a closing quote"),
                Some(plain) => plain,
            });
        }
        self.0 = rest.as_str();
        Ok(text)
    }

    fn variable(&mut self) -> Parsed<usize> {
        let number = self.decimal()?;
        if number < VARIABLES {
            Ok(number)
        } else {
            Err(format!("the variable $t{number}"))
        }
    }

    fn bracketed(&mut self) -> Parsed<Expression> {
        self.expect("(")?;
        let inner = self.expression()?;
        self.expect(")").map(|()| inner)
    }

    fn expression(&mut self) -> Parsed<Expression> {
        self.binary(&LEVELS)
    }

    fn binary(&mut self, levels: &[&[&'static str]]) -> Parsed<Expression> {
        let Some((operators, tighter)) = levels.split_first() else {
            return self.operand();
        };
        let mut left = self.binary(tighter)?;
        while let Some(operator) = operators.iter().find(|operator| self.eat(operator)) {
            left = Expression::Binary(operator, Box::new(left), Box::new(self.binary(tighter)?));
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Expression> {
        if self.eat("0x") {
            let number = u64::from_str_radix(self.run_of(|c| c.is_ascii_hexdigit()), 16);
            return number
                .map(Expression::Number)
                .or_else(|_| self.fail("hex digits"));
        }
        if self.eat("@$t") {
            return self.variable().map(Expression::Variable);
        }
        if let Some(name) = ["@eax", "@ecx", "@esp"]
            .into_iter()
            .find(|name| self.eat(name))
        {
            return Ok(Expression::Register(name));
        }
        match [("dwo", 4), ("by", 1)]
            .into_iter()
            .find(|(name, _)| self.eat(name))
        {
            Some((_, bytes)) => Ok(Expression::Read(bytes, Box::new(self.bracketed()?))),
            None => self.bracketed(),
        }
    }
}
