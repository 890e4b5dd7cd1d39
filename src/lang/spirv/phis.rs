//! Which values a phi may carry. In a shader, the capabilities decide.

use super::Spirv;
use crate::ir::{DEEPEST_TYPE, Function, Obstacle, Opcode, Type, TypeKind, Value};

const POINTER: Obstacle = Obstacle {
    code: "escaping-pointer",
    because: "a shader’s pointers may not pass through a phi",
};
const INTO_MATRIX: Obstacle = Obstacle {
    code: "escaping-pointer",
    because: "no phi may carry a pointer to a matrix, into one, or to an array of buffers",
};
const HANDLE: Obstacle = Obstacle {
    code: "escaping-token",
    because: "an image or a sampler may not pass through a phi",
};
const STORAGE_ONLY: Obstacle = Obstacle {
    code: "escaping-storage-type",
    because: "this shader may only load, store and convert numbers of 8 or 16 bits",
};

/// What a type is or holds, other than behind a pointer.
#[derive(Clone, Copy, Default)]
pub struct Contents {
    pub has_handle: bool,
    /// A number of 8 or 16 bits, whose capability for arithmetic is not declared.
    pub has_storage_only: bool,
    pub is_matrix: bool,
    /// A matrix, or an array of blocks: a variable pointer may lead to neither.
    pub bars_variable_pointer: bool,
}

impl Spirv {
    fn contents(&self, ty: &str) -> Contents {
        self.contents.get(ty).copied().unwrap_or_default()
    }

    pub(super) fn obstacle_to_phi(&self, function: &Function, value: Value) -> Option<Obstacle> {
        let ty = &function[value].ty;
        let contents = self.contents(ty.spelling());
        match *ty.kind() {
            _ if contents.has_handle => Some(HANDLE),
            _ if self.is_kernel => None,
            _ if contents.has_storage_only => Some(STORAGE_ONLY),
            TypeKind::Pointer { address_space }
                if !self.variable_pointers.contains(&address_space) =>
            {
                Some(POINTER)
            }
            TypeKind::Pointer { .. } if self.physical_pointers.contains(ty.spelling()) => None,
            TypeKind::Pointer { .. } => {
                let is_barred = self.barred_pointers.contains(ty.spelling());
                (is_barred || self.points_into_matrix(function, value)).then_some(INTO_MATRIX)
            }
            _ => None,
        }
    }

    fn points_into_matrix(&self, function: &Function, mut pointer: Value) -> bool {
        for _ in 0..DEEPEST_TYPE {
            let Some(inst) = function.defining_inst(pointer) else { return false };
            let mut arguments = function[inst].arguments();
            let Some(base) = arguments.next() else {
                return false;
            };
            if let Opcode::MemberAddress(whole) = &function[inst].opcode {
                let mut container: Option<&Type> = Some(whole);
                for index in arguments {
                    if container.is_some_and(|ty| self.contents(ty.spelling()).is_matrix) {
                        return true;
                    }
                    container =
                        container.and_then(|ty| ty.member(function.int(index).unwrap_or(0) as u64));
                }
            } else if function[inst].opcode != Opcode::Opaque {
                return false;
            }
            pointer = base;
        }
        true
    }
}
