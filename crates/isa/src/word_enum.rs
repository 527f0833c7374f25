//! Enums whose values are written as words, in tables and on the command line.

/// Defines such an enum: `Variant = "word"`.
#[macro_export]
macro_rules! word_enum {
    ($(#[$about:meta])+ $vis:vis enum $name:ident { $($(#[$doc:meta])+ $variant:ident = $word:literal,)* }) => {
        $(#[$about])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis enum $name {
            $($(#[$doc])+ $variant,)*
        }

        impl $name {
            /// Every value, in order.
            pub const ALL: [Self; [$($word),*].len()] = [$(Self::$variant),*];

            /// The word that the tables hold.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)*
                }
            }

            /// The value that `word` stands for.
            pub fn from_word(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl ::std::fmt::Display for $name {
            fn fmt(&self, out: &mut ::std::fmt::Formatter) -> ::std::fmt::Result {
                out.pad(self.as_str())
            }
        }
    };
}
