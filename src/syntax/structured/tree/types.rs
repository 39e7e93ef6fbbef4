//! Types, as far as they decide what an operator does and where an element is.

use std::cell::OnceCell;
use std::rc::{Rc, Weak};

#[derive(Clone, Debug, Default)]
pub enum Type {
    /// Not declared. The value itself says what it is.
    #[default]
    Unknown,
    Void,
    Truth,
    /// So many bytes, and whether it is signed.
    Integer(u32, bool),
    /// So many bytes.
    Float(u32),
    /// A string as a value, which a literal is until a pointer to it is wanted.
    Text,
    Pointer(Rc<Self>),
    /// A parameter that stands for the caller's own variable.
    Reference(Rc<Self>),
    /// Elements that lie within it, and how many if that is known.
    Array(Rc<Self>, Option<i64>),
    /// A reference to elements that lie elsewhere, as an array is in Java.
    List(Rc<Self>),
    /// The unit owns it, since it may point to itself.
    Record(Weak<Record>),
    Function(Rc<Signature>),
}

/// A `struct` or a `union`. It can be named before its fields are known.
#[derive(Debug, Default)]
pub struct Record {
    pub is_union: bool,
    /// Its fields, its size and its alignment.
    pub layout: OnceCell<(Vec<Field>, Size, i64)>,
}

#[derive(Debug)]
pub struct Field {
    pub name: Box<str>,
    pub ty: Type,
    pub offset: Size,
}

#[derive(Debug)]
pub struct Signature {
    pub result: Type,
    pub parameters: Vec<Type>,
}

/// An amount of memory, counted both ways.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Size {
    pub elements: i64,
    pub bytes: i64,
}

impl Size {
    /// That of a value whose type is not declared.
    pub const WORD: Self = Self { elements: 1, bytes: 4 };

    pub fn times(self, count: i64) -> Self {
        Self {
            elements: self.elements.saturating_mul(count),
            bytes: self.bytes.saturating_mul(count),
        }
    }
}

impl Type {
    pub const INT: Self = Self::Integer(4, true);
    pub const CHAR: Self = Self::Integer(1, true);
    pub const JAVA_CHAR: Self = Self::Integer(2, false);
    pub const LONG: Self = Self::Integer(8, true);
    pub const SIZE: Self = Self::Integer(8, false);
    pub const DOUBLE: Self = Self::Float(8);
    pub const LONG_DOUBLE: Self = Self::Float(16);

    /// The type in which arithmetic on it is done.
    pub fn promoted(&self) -> Self {
        match self {
            Self::Integer(..4, _) | Self::Truth => Self::INT,
            Self::Integer(..) | Self::Float(_) => self.clone(),
            _ => Self::Unknown,
        }
    }

    pub fn pointer(self) -> Self {
        Self::Pointer(self.into())
    }

    /// What it points to, or is an array of.
    pub fn element(&self) -> Option<&Self> {
        match self {
            Self::Pointer(element) | Self::Array(element, _) | Self::List(element) => Some(element),
            _ => None,
        }
    }

    /// What it points to, if arithmetic on it moves from one element to another.
    pub fn pointee(&self) -> Option<&Self> {
        self.element().filter(|_| !matches!(self, Self::List(_)))
    }

    /// Whether its value is several elements, for which their address stands.
    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Array(..) | Self::Record(_))
    }

    pub fn record(&self) -> Option<Rc<Record>> {
        if let Self::Record(record) = self { record.upgrade() } else { None }
    }

    /// What it is made of, at bottom.
    pub fn innermost(&self) -> &Self {
        if let Self::Array(element, _) = self { element.innermost() } else { self }
    }

    /// How many pointers and arrays it is within.
    pub fn depth(&self) -> usize {
        let inner = |ty: &Self| match ty {
            Self::Function(signature) => Some(signature.result.clone()),
            _ => ty.element().cloned(),
        };
        std::iter::successors(inner(self), inner).count()
    }

    /// Its size, unless it is an array or a record of which that is not known.
    pub fn size(&self) -> Option<Size> {
        let scalar = |bytes: u32| Some(Size { elements: 1, bytes: bytes.into() });
        match self {
            Self::Unknown => Some(Size::WORD),
            Self::Void | Self::Truth | Self::Function(_) => scalar(1),
            Self::Integer(bytes, _) | Self::Float(bytes) => scalar(*bytes),
            Self::Text | Self::Pointer(_) | Self::Reference(_) | Self::List(_) => scalar(8),
            Self::Array(element, count) => Some(element.size()?.times((*count)?)),
            Self::Record(record) => Some(record.upgrade()?.layout.get()?.1),
        }
    }

    fn alignment(&self) -> i64 {
        match self.innermost() {
            Self::Record(record) => {
                record.upgrade().and_then(|record| Some(record.layout.get()?.2)).unwrap_or(1)
            }
            scalar => scalar.size().map_or(1, |size| size.bytes),
        }
    }

    /// Whether memory that holds `self` can be looked at as `other`, element for element.
    pub fn is_laid_out_as(&self, other: &Self) -> bool {
        match (self.innermost(), other.innermost()) {
            (Self::Void | Self::Unknown, _) | (_, Self::Void | Self::Unknown) => true,
            (Self::Integer(a, signed), Self::Integer(b, also)) => (a, signed) == (b, also),
            (Self::Float(a), Self::Float(b)) => a == b,
            (Self::Record(a), Self::Record(b)) => a.ptr_eq(b),
            (a, b) => std::mem::discriminant(a) == std::mem::discriminant(b),
        }
    }
}

impl Record {
    /// Lays out its fields, as a C compiler for a 64-bit machine would.
    pub fn define(&self, declared: Vec<(Box<str>, Type)>) {
        let (mut fields, mut size, mut alignment) = (Vec::new(), Size::default(), 1);
        let aligned = |bytes: i64, to: i64| bytes.saturating_add(to - 1) / to * to;
        for (name, ty) in declared {
            let own = ty.size().unwrap_or_default();
            let offset = if self.is_union {
                Size::default()
            } else {
                Size { bytes: aligned(size.bytes, ty.alignment()), ..size }
            };
            size.elements = size.elements.max(offset.elements.saturating_add(own.elements));
            size.bytes = size.bytes.max(offset.bytes.saturating_add(own.bytes));
            alignment = alignment.max(ty.alignment());
            fields.push(Field { name, ty, offset });
        }
        self.layout.get_or_init(|| {
            (fields, Size { bytes: aligned(size.bytes, alignment), ..size }, alignment)
        });
    }

    pub fn fields(&self) -> &[Field] {
        self.layout.get().map_or(&[], |(fields, ..)| fields)
    }
}
