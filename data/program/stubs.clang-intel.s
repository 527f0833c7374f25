	.text
	.intel_syntax noprefix
	.file	"main.hip"
	.globl	_Z19__device_stub__axpyfPf      # -- Begin function _Z19__device_stub__axpyfPf
	.type	_Z19__device_stub__axpyfPf,@function
_Z19__device_stub__axpyfPf:             # @_Z19__device_stub__axpyfPf
	.cfi_startproc
# %bb.0:
	push	r15
	.cfi_def_cfa_offset 16
	push	r14
	.cfi_def_cfa_offset 24
	push	r13
	.cfi_def_cfa_offset 32
	push	r12
	.cfi_def_cfa_offset 40
	push	rbx
	.cfi_def_cfa_offset 48
	sub	rsp, 80
	.cfi_def_cfa_offset 128
	.cfi_offset rbx, -48
	.cfi_offset r12, -40
	.cfi_offset r13, -32
	.cfi_offset r14, -24
	.cfi_offset r15, -16
	lea	rax, [rsp + 4]
	movss	dword ptr [rax], xmm0
	lea	rcx, [rsp + 24]
	mov	qword ptr [rcx], rdi
	lea	rbx, [rsp + 64]
	mov	qword ptr [rbx], rax
	mov	qword ptr [rbx + 8], rcx
	lea	r14, [rsp + 48]
	lea	r15, [rsp + 32]
	lea	r12, [rsp + 16]
	lea	r13, [rsp + 8]
	mov	rdi, r14
	mov	rsi, r15
	mov	rdx, r12
	mov	rcx, r13
	call	__hipPopCallConfiguration@PLT
	mov	rsi, qword ptr [r14]
	mov	edx, dword ptr [r14 + 8]
	mov	rcx, qword ptr [r15]
	mov	r8d, dword ptr [r15 + 8]
	mov	rdi, qword ptr [rip + _Z4axpyfPf@GOTPCREL]
	mov	r9, rbx
	push	qword ptr [r13]
	.cfi_adjust_cfa_offset 8
	push	qword ptr [r12]
	.cfi_adjust_cfa_offset 8
	call	hipLaunchKernel@PLT
	add	rsp, 96
	.cfi_adjust_cfa_offset -96
	pop	rbx
	.cfi_def_cfa_offset 40
	pop	r12
	.cfi_def_cfa_offset 32
	pop	r13
	.cfi_def_cfa_offset 24
	pop	r14
	.cfi_def_cfa_offset 16
	pop	r15
	.cfi_def_cfa_offset 8
	ret
.Lfunc_end0:
	.size	_Z19__device_stub__axpyfPf, .Lfunc_end0-_Z19__device_stub__axpyfPf
	.cfi_endproc
                                        # -- End function
	.globl	__device_stub__count            # -- Begin function __device_stub__count
	.type	__device_stub__count,@function
__device_stub__count:                   # @__device_stub__count
	.cfi_startproc
# %bb.0:
	push	r15
	.cfi_def_cfa_offset 16
	push	r14
	.cfi_def_cfa_offset 24
	push	r13
	.cfi_def_cfa_offset 32
	push	r12
	.cfi_def_cfa_offset 40
	push	rbx
	.cfi_def_cfa_offset 48
	sub	rsp, 64
	.cfi_def_cfa_offset 112
	.cfi_offset rbx, -48
	.cfi_offset r12, -40
	.cfi_offset r13, -32
	.cfi_offset r14, -24
	.cfi_offset r15, -16
	lea	rax, [rsp + 24]
	mov	qword ptr [rax], rdi
	mov	rbx, rsp
	mov	qword ptr [rbx], rax
	lea	r14, [rsp + 48]
	lea	r15, [rsp + 32]
	lea	r12, [rsp + 16]
	lea	r13, [rsp + 8]
	mov	rdi, r14
	mov	rsi, r15
	mov	rdx, r12
	mov	rcx, r13
	call	__hipPopCallConfiguration@PLT
	mov	rsi, qword ptr [r14]
	mov	edx, dword ptr [r14 + 8]
	mov	rcx, qword ptr [r15]
	mov	r8d, dword ptr [r15 + 8]
	mov	rdi, qword ptr [rip + count@GOTPCREL]
	mov	r9, rbx
	push	qword ptr [r13]
	.cfi_adjust_cfa_offset 8
	push	qword ptr [r12]
	.cfi_adjust_cfa_offset 8
	call	hipLaunchKernel@PLT
	add	rsp, 80
	.cfi_adjust_cfa_offset -80
	pop	rbx
	.cfi_def_cfa_offset 40
	pop	r12
	.cfi_def_cfa_offset 32
	pop	r13
	.cfi_def_cfa_offset 24
	pop	r14
	.cfi_def_cfa_offset 16
	pop	r15
	.cfi_def_cfa_offset 8
	ret
.Lfunc_end1:
	.size	__device_stub__count, .Lfunc_end1-__device_stub__count
	.cfi_endproc
                                        # -- End function
	.section	.rodata.cst4,"aM",@progbits,4
	.p2align	2, 0x0                          # -- Begin function main
.LCPI2_0:
	.long	0x40000000                      # float 2
	.text
	.globl	main
	.type	main,@function
main:                                   # @main
	.cfi_startproc
# %bb.0:
	push	r14
	.cfi_def_cfa_offset 16
	push	rbx
	.cfi_def_cfa_offset 24
	push	rax
	.cfi_def_cfa_offset 32
	.cfi_offset rbx, -24
	.cfi_offset r14, -16
	movabs	rbx, 4294967297
	mov	rdi, rsp
	mov	esi, 512
	call	hipMalloc@PLT
	lea	r14, [rbx + 127]
	mov	rdi, rbx
	mov	esi, 1
	mov	rdx, r14
	mov	ecx, 1
	xor	r8d, r8d
	xor	r9d, r9d
	call	__hipPushCallConfiguration@PLT
	test	eax, eax
	jne	.LBB2_2
# %bb.1:
	mov	rdi, qword ptr [rsp]
	movss	xmm0, dword ptr [rip + .LCPI2_0] # xmm0 = [2.0E+0,0.0E+0,0.0E+0,0.0E+0]
	call	_Z19__device_stub__axpyfPf@PLT
.LBB2_2:
	mov	rdi, rbx
	mov	esi, 1
	mov	rdx, r14
	mov	ecx, 1
	xor	r8d, r8d
	xor	r9d, r9d
	call	__hipPushCallConfiguration@PLT
	test	eax, eax
	jne	.LBB2_4
# %bb.3:
	mov	rdi, qword ptr [rsp]
	call	__device_stub__count@PLT
.LBB2_4:
	mov	rdi, rbx
	mov	esi, 1
	mov	rdx, r14
	mov	ecx, 1
	xor	r8d, r8d
	xor	r9d, r9d
	call	__hipPushCallConfiguration@PLT
	test	eax, eax
	jne	.LBB2_6
# %bb.5:
	mov	rdi, qword ptr [rsp]
	call	_ZN2v220__device_stub__clearIfEEvPT_@PLT
.LBB2_6:
	mov	rdi, qword ptr [rsp]
	call	hipFree@PLT
	add	rsp, 8
	.cfi_def_cfa_offset 24
	pop	rbx
	.cfi_def_cfa_offset 16
	pop	r14
	.cfi_def_cfa_offset 8
	ret
.Lfunc_end2:
	.size	main, .Lfunc_end2-main
	.cfi_endproc
                                        # -- End function
	.section	.text._ZN2v220__device_stub__clearIfEEvPT_,"axG",@progbits,_ZN2v220__device_stub__clearIfEEvPT_,comdat
	.weak	_ZN2v220__device_stub__clearIfEEvPT_ # -- Begin function _ZN2v220__device_stub__clearIfEEvPT_
	.type	_ZN2v220__device_stub__clearIfEEvPT_,@function
_ZN2v220__device_stub__clearIfEEvPT_:   # @_ZN2v220__device_stub__clearIfEEvPT_
	.cfi_startproc
# %bb.0:
	push	r15
	.cfi_def_cfa_offset 16
	push	r14
	.cfi_def_cfa_offset 24
	push	r13
	.cfi_def_cfa_offset 32
	push	r12
	.cfi_def_cfa_offset 40
	push	rbx
	.cfi_def_cfa_offset 48
	sub	rsp, 64
	.cfi_def_cfa_offset 112
	.cfi_offset rbx, -48
	.cfi_offset r12, -40
	.cfi_offset r13, -32
	.cfi_offset r14, -24
	.cfi_offset r15, -16
	lea	rax, [rsp + 24]
	mov	qword ptr [rax], rdi
	mov	rbx, rsp
	mov	qword ptr [rbx], rax
	lea	r14, [rsp + 48]
	lea	r15, [rsp + 32]
	lea	r12, [rsp + 16]
	lea	r13, [rsp + 8]
	mov	rdi, r14
	mov	rsi, r15
	mov	rdx, r12
	mov	rcx, r13
	call	__hipPopCallConfiguration@PLT
	mov	rsi, qword ptr [r14]
	mov	edx, dword ptr [r14 + 8]
	mov	rcx, qword ptr [r15]
	mov	r8d, dword ptr [r15 + 8]
	mov	rdi, qword ptr [rip + _ZN2v25clearIfEEvPT_@GOTPCREL]
	mov	r9, rbx
	push	qword ptr [r13]
	.cfi_adjust_cfa_offset 8
	push	qword ptr [r12]
	.cfi_adjust_cfa_offset 8
	call	hipLaunchKernel@PLT
	add	rsp, 80
	.cfi_adjust_cfa_offset -80
	pop	rbx
	.cfi_def_cfa_offset 40
	pop	r12
	.cfi_def_cfa_offset 32
	pop	r13
	.cfi_def_cfa_offset 24
	pop	r14
	.cfi_def_cfa_offset 16
	pop	r15
	.cfi_def_cfa_offset 8
	ret
.Lfunc_end3:
	.size	_ZN2v220__device_stub__clearIfEEvPT_, .Lfunc_end3-_ZN2v220__device_stub__clearIfEEvPT_
	.cfi_endproc
                                        # -- End function
	.text
	.p2align	4, 0x90                         # -- Begin function __hip_module_ctor
	.type	__hip_module_ctor,@function
__hip_module_ctor:                      # @__hip_module_ctor
	.cfi_startproc
# %bb.0:
	push	rbx
	.cfi_def_cfa_offset 16
	sub	rsp, 32
	.cfi_def_cfa_offset 48
	.cfi_offset rbx, -16
	mov	rbx, qword ptr [rip + __hip_gpubin_handle_]
	test	rbx, rbx
	jne	.LBB4_2
# %bb.1:
	lea	rdi, [rip + __hip_fatbin_wrapper]
	call	__hipRegisterFatBinary@PLT
	mov	rbx, rax
	mov	qword ptr [rip + __hip_gpubin_handle_], rax
.LBB4_2:
	xorps	xmm0, xmm0
	movups	xmmword ptr [rsp + 16], xmm0
	movups	xmmword ptr [rsp], xmm0
	mov	rsi, qword ptr [rip + _Z4axpyfPf@GOTPCREL]
	lea	rcx, [rip + .L__unnamed_1]
	mov	rdi, rbx
	mov	rdx, rcx
	mov	r8d, -1
	xor	r9d, r9d
	call	__hipRegisterFunction@PLT
	xorps	xmm0, xmm0
	movups	xmmword ptr [rsp + 16], xmm0
	movups	xmmword ptr [rsp], xmm0
	mov	rsi, qword ptr [rip + count@GOTPCREL]
	lea	rcx, [rip + .L__unnamed_2]
	mov	rdi, rbx
	mov	rdx, rcx
	mov	r8d, -1
	xor	r9d, r9d
	call	__hipRegisterFunction@PLT
	xorps	xmm0, xmm0
	movups	xmmword ptr [rsp + 16], xmm0
	movups	xmmword ptr [rsp], xmm0
	mov	rsi, qword ptr [rip + _ZN2v25clearIfEEvPT_@GOTPCREL]
	lea	rcx, [rip + .L__unnamed_3]
	mov	rdi, rbx
	mov	rdx, rcx
	mov	r8d, -1
	xor	r9d, r9d
	call	__hipRegisterFunction@PLT
	mov	dword ptr [rsp + 8], 0
	mov	dword ptr [rsp], 0
	lea	rsi, [rip + total]
	lea	rcx, [rip + .L__unnamed_4]
	mov	r9d, 4
	mov	rdi, rbx
	mov	rdx, rcx
	xor	r8d, r8d
	call	__hipRegisterVar@PLT
	lea	rdi, [rip + __hip_module_dtor]
	add	rsp, 32
	.cfi_def_cfa_offset 16
	pop	rbx
	.cfi_def_cfa_offset 8
	jmp	atexit@PLT                      # TAILCALL
.Lfunc_end4:
	.size	__hip_module_ctor, .Lfunc_end4-__hip_module_ctor
	.cfi_endproc
                                        # -- End function
	.p2align	4, 0x90                         # -- Begin function __hip_module_dtor
	.type	__hip_module_dtor,@function
__hip_module_dtor:                      # @__hip_module_dtor
	.cfi_startproc
# %bb.0:
	mov	rdi, qword ptr [rip + __hip_gpubin_handle_]
	test	rdi, rdi
	je	.LBB5_2
# %bb.1:
	push	rax
	.cfi_def_cfa_offset 16
	call	__hipUnregisterFatBinary@PLT
	mov	qword ptr [rip + __hip_gpubin_handle_], 0
	add	rsp, 8
	.cfi_def_cfa_offset 8
.LBB5_2:
	ret
.Lfunc_end5:
	.size	__hip_module_dtor, .Lfunc_end5-__hip_module_dtor
	.cfi_endproc
                                        # -- End function
	.type	total,@object                   # @total
	.local	total
	.comm	total,4,4
	.type	_Z4axpyfPf,@object              # @_Z4axpyfPf
	.section	.data.rel.ro,"aw",@progbits
	.globl	_Z4axpyfPf
	.p2align	3, 0x0
_Z4axpyfPf:
	.quad	_Z19__device_stub__axpyfPf
	.size	_Z4axpyfPf, 8

	.type	count,@object                   # @count
	.globl	count
	.p2align	3, 0x0
count:
	.quad	__device_stub__count
	.size	count, 8

	.type	_ZN2v25clearIfEEvPT_,@object    # @_ZN2v25clearIfEEvPT_
	.section	.data.rel.ro._ZN2v25clearIfEEvPT_,"awG",@progbits,_ZN2v25clearIfEEvPT_,comdat
	.weak	_ZN2v25clearIfEEvPT_
	.p2align	3, 0x0
_ZN2v25clearIfEEvPT_:
	.quad	_ZN2v220__device_stub__clearIfEEvPT_
	.size	_ZN2v25clearIfEEvPT_, 8

	.type	.L__unnamed_1,@object           # @0
	.section	.rodata.str1.1,"aMS",@progbits,1
.L__unnamed_1:
	.asciz	"_Z4axpyfPf"
	.size	.L__unnamed_1, 11

	.type	.L__unnamed_2,@object           # @1
.L__unnamed_2:
	.asciz	"count"
	.size	.L__unnamed_2, 6

	.type	.L__unnamed_3,@object           # @2
.L__unnamed_3:
	.asciz	"_ZN2v25clearIfEEvPT_"
	.size	.L__unnamed_3, 21

	.type	.L__unnamed_4,@object           # @3
.L__unnamed_4:
	.asciz	"total"
	.size	.L__unnamed_4, 6

	.type	__hip_fatbin_wrapper,@object    # @__hip_fatbin_wrapper
	.section	.hipFatBinSegment,"aw",@progbits
	.p2align	3, 0x0
__hip_fatbin_wrapper:
	.long	1212764230                      # 0x48495046
	.long	1                               # 0x1
	.quad	__hip_fatbin_
	.quad	0
	.size	__hip_fatbin_wrapper, 24

	.hidden	__hip_gpubin_handle_
	.section	.init_array,"aw",@init_array
	.p2align	3, 0x0
	.quad	__hip_module_ctor
	.type	__hip_cuid_,@object             # @__hip_cuid_
	.bss
	.globl	__hip_cuid_
__hip_cuid_:
	.byte	0                               # 0x0
	.size	__hip_cuid_, 1

	.ident	"Debian clang version 19.1.7 (3~deb12u1)"
	.section	".note.GNU-stack","",@progbits
	.addrsig
	.addrsig_sym _Z19__device_stub__axpyfPf
	.addrsig_sym __device_stub__count
	.addrsig_sym _ZN2v220__device_stub__clearIfEEvPT_
	.addrsig_sym __hip_module_ctor
	.addrsig_sym __hip_module_dtor
	.addrsig_sym total
	.addrsig_sym _Z4axpyfPf
	.addrsig_sym count
	.addrsig_sym _ZN2v25clearIfEEvPT_
	.addrsig_sym __hip_fatbin_
	.addrsig_sym __hip_fatbin_wrapper
	.addrsig_sym __hip_cuid_
