	.file	"tmpxft_000010cc_00000000-6_main.cudafe1.cpp"
	.intel_syntax noprefix
	.text
#APP

#NO_APP
	.type	_ZL26__cudaUnregisterBinaryUtilv, @function
_ZL26__cudaUnregisterBinaryUtilv:
.LFB3696:
	.cfi_startproc
	endbr64
	mov	rdi, QWORD PTR _ZL20__cudaFatCubinHandle[rip]
	jmp	__cudaUnregisterFatBinary@PLT
	.cfi_endproc
.LFE3696:
	.size	_ZL26__cudaUnregisterBinaryUtilv, .-_ZL26__cudaUnregisterBinaryUtilv
	.type	_ZL34__device_stub__ZN2v25clearIfEEvPT_Pf, @function
_ZL34__device_stub__ZN2v25clearIfEEvPT_Pf:
.LFB3722:
	.cfi_startproc
	sub	rsp, 104
	.cfi_def_cfa_offset 112
	mov	QWORD PTR 8[rsp], rdi
	lea	rcx, 24[rsp]
	lea	rdx, 16[rsp]
	lea	rsi, 44[rsp]
	lea	rdi, 32[rsp]
	mov	rax, QWORD PTR fs:40
	mov	QWORD PTR 88[rsp], rax
	xor	eax, eax
	lea	rax, 8[rsp]
	mov	DWORD PTR 40[rsp], 1
	mov	QWORD PTR 80[rsp], rax
	movabs	rax, 4294967297
	mov	QWORD PTR 32[rsp], rax
	mov	QWORD PTR 44[rsp], rax
	mov	DWORD PTR 52[rsp], 1
	call	__cudaPopCallConfiguration@PLT
	test	eax, eax
	jne	.L2
	push	QWORD PTR 24[rsp]
	.cfi_def_cfa_offset 120
	lea	rdi, _ZN2v25clearIfEEvPT_[rip]
	push	QWORD PTR 24[rsp]
	.cfi_def_cfa_offset 128
	mov	rcx, QWORD PTR 60[rsp]
	mov	r8d, DWORD PTR 68[rsp]
	mov	rsi, QWORD PTR 48[rsp]
	mov	edx, DWORD PTR 56[rsp]
	lea	r9, 96[rsp]
	call	cudaLaunchKernel@PLT
	pop	rax
	.cfi_def_cfa_offset 120
	pop	rdx
	.cfi_def_cfa_offset 112
.L2:
	mov	rax, QWORD PTR 88[rsp]
	sub	rax, QWORD PTR fs:40
	je	.L4
	call	__stack_chk_fail@PLT
.L4:
	add	rsp, 104
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
.LFE3722:
	.size	_ZL34__device_stub__ZN2v25clearIfEEvPT_Pf, .-_ZL34__device_stub__ZN2v25clearIfEEvPT_Pf
	.section	.text._ZN2v25clearIfEEvPT_,"axG",@progbits,_ZN2v25clearIfEEvPT_,comdat
	.weak	_ZN2v25clearIfEEvPT_
	.type	_ZN2v25clearIfEEvPT_, @function
_ZN2v25clearIfEEvPT_:
.LFB3781:
	.cfi_startproc
	endbr64
	jmp	_ZL34__device_stub__ZN2v25clearIfEEvPT_Pf
	.cfi_endproc
.LFE3781:
	.size	_ZN2v25clearIfEEvPT_, .-_ZN2v25clearIfEEvPT_
	.text
	.globl	_Z24__device_stub__Z4axpyfPffPf
	.type	_Z24__device_stub__Z4axpyfPffPf, @function
_Z24__device_stub__Z4axpyfPffPf:
.LFB3718:
	.cfi_startproc
	endbr64
	sub	rsp, 120
	.cfi_def_cfa_offset 128
	mov	QWORD PTR [rsp], rdi
	lea	rcx, 32[rsp]
	lea	rdx, 24[rsp]
	movss	DWORD PTR 12[rsp], xmm0
	lea	rsi, 52[rsp]
	lea	rdi, 40[rsp]
	mov	rax, QWORD PTR fs:40
	mov	QWORD PTR 104[rsp], rax
	xor	eax, eax
	lea	rax, 12[rsp]
	mov	DWORD PTR 48[rsp], 1
	mov	QWORD PTR 88[rsp], rax
	mov	rax, rsp
	mov	QWORD PTR 96[rsp], rax
	movabs	rax, 4294967297
	mov	QWORD PTR 40[rsp], rax
	mov	QWORD PTR 52[rsp], rax
	mov	DWORD PTR 60[rsp], 1
	call	__cudaPopCallConfiguration@PLT
	test	eax, eax
	jne	.L8
	push	QWORD PTR 32[rsp]
	.cfi_def_cfa_offset 136
	lea	rdi, _Z4axpyfPf[rip]
	push	QWORD PTR 32[rsp]
	.cfi_def_cfa_offset 144
	mov	rcx, QWORD PTR 68[rsp]
	mov	r8d, DWORD PTR 76[rsp]
	mov	rsi, QWORD PTR 56[rsp]
	mov	edx, DWORD PTR 64[rsp]
	lea	r9, 104[rsp]
	call	cudaLaunchKernel@PLT
	pop	rax
	.cfi_def_cfa_offset 136
	pop	rdx
	.cfi_def_cfa_offset 128
.L8:
	mov	rax, QWORD PTR 104[rsp]
	sub	rax, QWORD PTR fs:40
	je	.L10
	call	__stack_chk_fail@PLT
.L10:
	add	rsp, 120
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
.LFE3718:
	.size	_Z24__device_stub__Z4axpyfPffPf, .-_Z24__device_stub__Z4axpyfPffPf
	.globl	_Z4axpyfPf
	.type	_Z4axpyfPf, @function
_Z4axpyfPf:
.LFB3719:
	.cfi_startproc
	endbr64
	jmp	_Z24__device_stub__Z4axpyfPffPf
	.cfi_endproc
.LFE3719:
	.size	_Z4axpyfPf, .-_Z4axpyfPf
	.globl	_Z24__device_stub__Z5countPiPi
	.type	_Z24__device_stub__Z5countPiPi, @function
_Z24__device_stub__Z5countPiPi:
.LFB3720:
	.cfi_startproc
	endbr64
	sub	rsp, 104
	.cfi_def_cfa_offset 112
	mov	QWORD PTR 8[rsp], rdi
	lea	rcx, 24[rsp]
	lea	rdx, 16[rsp]
	lea	rsi, 44[rsp]
	lea	rdi, 32[rsp]
	mov	rax, QWORD PTR fs:40
	mov	QWORD PTR 88[rsp], rax
	xor	eax, eax
	lea	rax, 8[rsp]
	mov	DWORD PTR 40[rsp], 1
	mov	QWORD PTR 80[rsp], rax
	movabs	rax, 4294967297
	mov	QWORD PTR 32[rsp], rax
	mov	QWORD PTR 44[rsp], rax
	mov	DWORD PTR 52[rsp], 1
	call	__cudaPopCallConfiguration@PLT
	test	eax, eax
	jne	.L13
	push	QWORD PTR 24[rsp]
	.cfi_def_cfa_offset 120
	lea	rdi, count[rip]
	push	QWORD PTR 24[rsp]
	.cfi_def_cfa_offset 128
	mov	rcx, QWORD PTR 60[rsp]
	mov	r8d, DWORD PTR 68[rsp]
	mov	rsi, QWORD PTR 48[rsp]
	mov	edx, DWORD PTR 56[rsp]
	lea	r9, 96[rsp]
	call	cudaLaunchKernel@PLT
	pop	rax
	.cfi_def_cfa_offset 120
	pop	rdx
	.cfi_def_cfa_offset 112
.L13:
	mov	rax, QWORD PTR 88[rsp]
	sub	rax, QWORD PTR fs:40
	je	.L15
	call	__stack_chk_fail@PLT
.L15:
	add	rsp, 104
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
.LFE3720:
	.size	_Z24__device_stub__Z5countPiPi, .-_Z24__device_stub__Z5countPiPi
	.globl	count
	.type	count, @function
count:
.LFB3721:
	.cfi_startproc
	endbr64
	jmp	_Z24__device_stub__Z5countPiPi
	.cfi_endproc
.LFE3721:
	.size	count, .-count
	.section	.text.startup,"ax",@progbits
	.globl	main
	.type	main, @function
main:
.LFB3693:
	.cfi_startproc
	endbr64
	sub	rsp, 56
	.cfi_def_cfa_offset 64
	mov	esi, 512
	mov	rax, QWORD PTR fs:40
	mov	QWORD PTR 40[rsp], rax
	xor	eax, eax
	lea	rdi, 8[rsp]
	call	cudaMalloc@PLT
	mov	edx, 33554433
	xor	r9d, r9d
	xor	r8d, r8d
	sal	rdx, 7
	mov	ecx, 1
	movabs	rdi, 4294967297
	mov	esi, 1
	mov	QWORD PTR 28[rsp], rdx
	mov	DWORD PTR 36[rsp], 1
	mov	QWORD PTR 16[rsp], rdi
	mov	DWORD PTR 24[rsp], 1
	call	__cudaPushCallConfiguration@PLT
	test	eax, eax
	jne	.L19
	mov	rdi, QWORD PTR 8[rsp]
	movss	xmm0, DWORD PTR .LC0[rip]
	call	_Z24__device_stub__Z4axpyfPffPf
.L19:
	mov	edx, 33554433
	xor	r9d, r9d
	xor	r8d, r8d
	mov	ecx, 1
	sal	rdx, 7
	mov	esi, 1
	movabs	rdi, 4294967297
	mov	DWORD PTR 36[rsp], 1
	mov	QWORD PTR 28[rsp], rdx
	mov	QWORD PTR 16[rsp], rdi
	mov	DWORD PTR 24[rsp], 1
	call	__cudaPushCallConfiguration@PLT
	test	eax, eax
	jne	.L20
	mov	rdi, QWORD PTR 8[rsp]
	call	_Z24__device_stub__Z5countPiPi
.L20:
	mov	edx, 33554433
	xor	r9d, r9d
	xor	r8d, r8d
	mov	ecx, 1
	sal	rdx, 7
	mov	esi, 1
	movabs	rdi, 4294967297
	mov	DWORD PTR 36[rsp], 1
	mov	QWORD PTR 28[rsp], rdx
	mov	QWORD PTR 16[rsp], rdi
	mov	DWORD PTR 24[rsp], 1
	call	__cudaPushCallConfiguration@PLT
	test	eax, eax
	jne	.L21
	mov	rdi, QWORD PTR 8[rsp]
	call	_ZL34__device_stub__ZN2v25clearIfEEvPT_Pf
.L21:
	mov	rdi, QWORD PTR 8[rsp]
	call	cudaFree@PLT
	mov	rdx, QWORD PTR 40[rsp]
	sub	rdx, QWORD PTR fs:40
	je	.L22
	call	__stack_chk_fail@PLT
.L22:
	add	rsp, 56
	.cfi_def_cfa_offset 8
	ret
	.cfi_endproc
.LFE3693:
	.size	main, .-main
	.section	.rodata.str1.1,"aMS",@progbits,1
.LC1:
	.string	"_ZN2v25clearIfEEvPT_"
.LC2:
	.string	"count"
.LC3:
	.string	"_Z4axpyfPf"
.LC4:
	.string	"total"
	.section	.text.startup
	.type	_ZL24__sti____cudaRegisterAllv, @function
_ZL24__sti____cudaRegisterAllv:
.LFB3725:
	.cfi_startproc
	endbr64
	push	rbx
	.cfi_def_cfa_offset 16
	.cfi_offset 3, -16
	lea	rdi, _ZL15__fatDeviceText[rip]
	call	__cudaRegisterFatBinary@PLT
	push	0
	.cfi_def_cfa_offset 24
	xor	r9d, r9d
	or	r8d, -1
	push	0
	.cfi_def_cfa_offset 32
	lea	rdx, .LC1[rip]
	mov	rdi, rax
	mov	rbx, rax
	push	0
	.cfi_def_cfa_offset 40
	mov	rcx, rdx
	lea	rsi, _ZN2v25clearIfEEvPT_[rip]
	push	0
	.cfi_def_cfa_offset 48
	mov	QWORD PTR _ZL20__cudaFatCubinHandle[rip], rax
	call	__cudaRegisterFunction@PLT
	add	rsp, 32
	.cfi_def_cfa_offset 16
	mov	rdi, rbx
	xor	r9d, r9d
	push	0
	.cfi_def_cfa_offset 24
	lea	rdx, .LC2[rip]
	or	r8d, -1
	lea	rsi, count[rip]
	push	0
	.cfi_def_cfa_offset 32
	mov	rcx, rdx
	push	0
	.cfi_def_cfa_offset 40
	push	0
	.cfi_def_cfa_offset 48
	call	__cudaRegisterFunction@PLT
	add	rsp, 32
	.cfi_def_cfa_offset 16
	mov	rdi, rbx
	xor	r9d, r9d
	push	0
	.cfi_def_cfa_offset 24
	lea	rdx, .LC3[rip]
	or	r8d, -1
	lea	rsi, _Z4axpyfPf[rip]
	push	0
	.cfi_def_cfa_offset 32
	mov	rcx, rdx
	push	0
	.cfi_def_cfa_offset 40
	push	0
	.cfi_def_cfa_offset 48
	call	__cudaRegisterFunction@PLT
	add	rsp, 32
	.cfi_def_cfa_offset 16
	mov	rdi, rbx
	xor	r8d, r8d
	push	0
	.cfi_def_cfa_offset 24
	lea	rdx, .LC4[rip]
	mov	r9d, 4
	lea	rsi, _ZL5total[rip]
	push	0
	.cfi_def_cfa_offset 32
	mov	rcx, rdx
	call	__cudaRegisterVar@PLT
	mov	rdi, QWORD PTR _ZL20__cudaFatCubinHandle[rip]
	pop	rax
	.cfi_def_cfa_offset 24
	pop	rdx
	.cfi_def_cfa_offset 16
	call	__cudaRegisterFatBinaryEnd@PLT
	lea	rdi, _ZL26__cudaUnregisterBinaryUtilv[rip]
	pop	rbx
	.cfi_def_cfa_offset 8
	jmp	atexit@PLT
	.cfi_endproc
.LFE3725:
	.size	_ZL24__sti____cudaRegisterAllv, .-_ZL24__sti____cudaRegisterAllv
	.section	.init_array,"aw"
	.align 8
	.quad	_ZL24__sti____cudaRegisterAllv
	.section	.nvFatBinSegment,"aw"
	.align 8
	.type	_ZL15__fatDeviceText, @object
	.size	_ZL15__fatDeviceText, 24
_ZL15__fatDeviceText:
	.long	1180844977
	.long	1
	.quad	fatbinData
	.quad	0
	.local	_ZL20__cudaFatCubinHandle
	.comm	_ZL20__cudaFatCubinHandle,8,8
	.local	_ZL5total
	.comm	_ZL5total,4,4
	.section	.rodata.cst4,"aM",@progbits,4
	.align 4
.LC0:
	.long	1073741824
	.ident	"GCC: (Debian 12.2.0-14+deb12u1) 12.2.0"
	.section	.note.GNU-stack,"",@progbits
	.section	.note.gnu.property,"a"
	.align 8
	.long	1f - 0f
	.long	4f - 1f
	.long	5
0:
	.string	"GNU"
1:
	.align 8
	.long	0xc0000002
	.long	3f - 2f
2:
	.long	0x3
3:
	.align 8
4:
