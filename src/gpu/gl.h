/* The GL functions, as a table that a back end's own lookup fills. No GL library is linked: libOSMesa and libGLESv2
 * export the same names, so linking both would silently break one. */
#pragma once

#define GL_GLES_PROTOTYPES 0
#include <GLES3/gl32.h>

/* Those that ES 3.0 or desktop GL 3.3 lacks are called only where they exist. */
#define GL_FUNCTIONS(X)                                                        \
    X(PFNGLACTIVETEXTUREPROC, ActiveTexture)                                   \
    X(PFNGLATTACHSHADERPROC, AttachShader)                                     \
    X(PFNGLBEGINTRANSFORMFEEDBACKPROC, BeginTransformFeedback)                 \
    X(PFNGLENDTRANSFORMFEEDBACKPROC, EndTransformFeedback)                     \
    X(PFNGLGETPROGRAMINTERFACEIVPROC, GetProgramInterfaceiv)                   \
    X(PFNGLGETPROGRAMRESOURCEIVPROC, GetProgramResourceiv)                     \
    X(PFNGLGETPROGRAMRESOURCENAMEPROC, GetProgramResourceName)                 \
    X(PFNGLMAPBUFFERRANGEPROC, MapBufferRange)                                 \
    X(PFNGLTEXSTORAGE2DMULTISAMPLEPROC, TexStorage2DMultisample)               \
    X(PFNGLTRANSFORMFEEDBACKVARYINGSPROC, TransformFeedbackVaryings)           \
    X(PFNGLUNMAPBUFFERPROC, UnmapBuffer)                                       \
    X(PFNGLBINDBUFFERPROC, BindBuffer)                                         \
    X(PFNGLBINDBUFFERBASEPROC, BindBufferBase)                                 \
    X(PFNGLBINDFRAMEBUFFERPROC, BindFramebuffer)                               \
    X(PFNGLBINDRENDERBUFFERPROC, BindRenderbuffer)                             \
    X(PFNGLBINDSAMPLERPROC, BindSampler)                                       \
    X(PFNGLBINDTEXTUREPROC, BindTexture)                                       \
    X(PFNGLBINDVERTEXARRAYPROC, BindVertexArray)                               \
    X(PFNGLBLENDFUNCSEPARATEPROC, BlendFuncSeparate)                           \
    X(PFNGLBLITFRAMEBUFFERPROC, BlitFramebuffer)                               \
    X(PFNGLBUFFERDATAPROC, BufferData)                                         \
    X(PFNGLCHECKFRAMEBUFFERSTATUSPROC, CheckFramebufferStatus)                 \
    X(PFNGLCLEARPROC, Clear)                                                   \
    X(PFNGLCLEARCOLORPROC, ClearColor)                                         \
    X(PFNGLCOLORMASKPROC, ColorMask)                                           \
    X(PFNGLCOMPILESHADERPROC, CompileShader)                                   \
    X(PFNGLCREATEPROGRAMPROC, CreateProgram)                                   \
    X(PFNGLCREATESHADERPROC, CreateShader)                                     \
    X(PFNGLCULLFACEPROC, CullFace)                                             \
    X(PFNGLDEBUGMESSAGECALLBACKPROC, DebugMessageCallback)                     \
    X(PFNGLDEBUGMESSAGECONTROLPROC, DebugMessageControl)                       \
    X(PFNGLDELETEBUFFERSPROC, DeleteBuffers)                                   \
    X(PFNGLDELETEFRAMEBUFFERSPROC, DeleteFramebuffers)                         \
    X(PFNGLDELETEPROGRAMPROC, DeleteProgram)                                   \
    X(PFNGLDELETERENDERBUFFERSPROC, DeleteRenderbuffers)                       \
    X(PFNGLDELETESHADERPROC, DeleteShader)                                     \
    X(PFNGLDELETETEXTURESPROC, DeleteTextures)                                 \
    X(PFNGLDEPTHFUNCPROC, DepthFunc)                                           \
    X(PFNGLDEPTHMASKPROC, DepthMask)                                           \
    X(PFNGLDISABLEPROC, Disable)                                               \
    X(PFNGLDISABLEVERTEXATTRIBARRAYPROC, DisableVertexAttribArray)             \
    X(PFNGLDRAWARRAYSINSTANCEDPROC, DrawArraysInstanced)                       \
    X(PFNGLDRAWELEMENTSINSTANCEDPROC, DrawElementsInstanced)                   \
    X(PFNGLENABLEPROC, Enable)                                                 \
    X(PFNGLENABLEVERTEXATTRIBARRAYPROC, EnableVertexAttribArray)               \
    X(PFNGLFRAMEBUFFERRENDERBUFFERPROC, FramebufferRenderbuffer)               \
    X(PFNGLFRAMEBUFFERTEXTURE2DPROC, FramebufferTexture2D)                     \
    X(PFNGLFINISHPROC, Finish)                                                 \
    X(PFNGLFRONTFACEPROC, FrontFace)                                           \
    X(PFNGLGENBUFFERSPROC, GenBuffers)                                         \
    X(PFNGLGENERATEMIPMAPPROC, GenerateMipmap)                                 \
    X(PFNGLGENFRAMEBUFFERSPROC, GenFramebuffers)                               \
    X(PFNGLGENRENDERBUFFERSPROC, GenRenderbuffers)                             \
    X(PFNGLGENSAMPLERSPROC, GenSamplers)                                       \
    X(PFNGLGENTEXTURESPROC, GenTextures)                                       \
    X(PFNGLGENVERTEXARRAYSPROC, GenVertexArrays)                               \
    X(PFNGLGETACTIVEATTRIBPROC, GetActiveAttrib)                               \
    X(PFNGLGETACTIVEUNIFORMPROC, GetActiveUniform)                             \
    X(PFNGLGETACTIVEUNIFORMBLOCKIVPROC, GetActiveUniformBlockiv)               \
    X(PFNGLGETACTIVEUNIFORMSIVPROC, GetActiveUniformsiv)                       \
    X(PFNGLGETATTRIBLOCATIONPROC, GetAttribLocation)                           \
    X(PFNGLGETERRORPROC, GetError)                                             \
    X(PFNGLGETINTEGERVPROC, GetIntegerv)                                       \
    X(PFNGLGETINTERNALFORMATIVPROC, GetInternalformativ)                       \
    X(PFNGLGETPROGRAMINFOLOGPROC, GetProgramInfoLog)                           \
    X(PFNGLGETPROGRAMIVPROC, GetProgramiv)                                     \
    X(PFNGLGETSHADERINFOLOGPROC, GetShaderInfoLog)                             \
    X(PFNGLGETSHADERIVPROC, GetShaderiv)                                       \
    X(PFNGLGETSTRINGPROC, GetString)                                           \
    X(PFNGLGETUNIFORMFVPROC, GetUniformfv)                                     \
    X(PFNGLGETUNIFORMLOCATIONPROC, GetUniformLocation)                         \
    X(PFNGLLINKPROGRAMPROC, LinkProgram)                                       \
    X(PFNGLPIXELSTOREIPROC, PixelStorei)                                       \
    X(PFNGLREADPIXELSPROC, ReadPixels)                                         \
    X(PFNGLRENDERBUFFERSTORAGEMULTISAMPLEPROC, RenderbufferStorageMultisample) \
    X(PFNGLSAMPLERPARAMETERIPROC, SamplerParameteri)                           \
    X(PFNGLSCISSORPROC, Scissor)                                               \
    X(PFNGLSHADERSOURCEPROC, ShaderSource)                                     \
    X(PFNGLSTENCILFUNCPROC, StencilFunc)                                       \
    X(PFNGLSTENCILOPPROC, StencilOp)                                           \
    X(PFNGLTEXIMAGE2DPROC, TexImage2D)                                         \
    X(PFNGLTEXIMAGE3DPROC, TexImage3D)                                         \
    X(PFNGLTEXPARAMETERIPROC, TexParameteri)                                   \
    X(PFNGLCOPYTEXSUBIMAGE2DPROC, CopyTexSubImage2D)                           \
    X(PFNGLTEXSUBIMAGE2DPROC, TexSubImage2D)                                   \
    X(PFNGLTEXSUBIMAGE3DPROC, TexSubImage3D)                                   \
    X(PFNGLUNIFORM1FVPROC, Uniform1fv)                                         \
    X(PFNGLUNIFORM2FVPROC, Uniform2fv)                                         \
    X(PFNGLUNIFORM3FVPROC, Uniform3fv)                                         \
    X(PFNGLUNIFORM4FVPROC, Uniform4fv)                                         \
    X(PFNGLUNIFORM1IVPROC, Uniform1iv)                                         \
    X(PFNGLUNIFORM2IVPROC, Uniform2iv)                                         \
    X(PFNGLUNIFORM3IVPROC, Uniform3iv)                                         \
    X(PFNGLUNIFORM4IVPROC, Uniform4iv)                                         \
    X(PFNGLUNIFORM1UIVPROC, Uniform1uiv)                                       \
    X(PFNGLUNIFORM2UIVPROC, Uniform2uiv)                                       \
    X(PFNGLUNIFORM3UIVPROC, Uniform3uiv)                                       \
    X(PFNGLUNIFORM4UIVPROC, Uniform4uiv)                                       \
    X(PFNGLUNIFORMBLOCKBINDINGPROC, UniformBlockBinding)                       \
    X(PFNGLUNIFORMMATRIX2FVPROC, UniformMatrix2fv)                             \
    X(PFNGLUNIFORMMATRIX2X3FVPROC, UniformMatrix2x3fv)                         \
    X(PFNGLUNIFORMMATRIX2X4FVPROC, UniformMatrix2x4fv)                         \
    X(PFNGLUNIFORMMATRIX3X2FVPROC, UniformMatrix3x2fv)                         \
    X(PFNGLUNIFORMMATRIX3FVPROC, UniformMatrix3fv)                             \
    X(PFNGLUNIFORMMATRIX3X4FVPROC, UniformMatrix3x4fv)                         \
    X(PFNGLUNIFORMMATRIX4X2FVPROC, UniformMatrix4x2fv)                         \
    X(PFNGLUNIFORMMATRIX4X3FVPROC, UniformMatrix4x3fv)                         \
    X(PFNGLUNIFORMMATRIX4FVPROC, UniformMatrix4fv)                             \
    X(PFNGLUSEPROGRAMPROC, UseProgram)                                         \
    X(PFNGLVERTEXATTRIB4FVPROC, VertexAttrib4fv)                               \
    X(PFNGLVERTEXATTRIBDIVISORPROC, VertexAttribDivisor)                       \
    X(PFNGLVERTEXATTRIBI4IVPROC, VertexAttribI4iv)                             \
    X(PFNGLVERTEXATTRIBIPOINTERPROC, VertexAttribIPointer)                     \
    X(PFNGLVERTEXATTRIBPOINTERPROC, VertexAttribPointer)                       \
    X(PFNGLBINDIMAGETEXTUREPROC, BindImageTexture)                             \
    X(PFNGLBLENDCOLORPROC, BlendColor)                                         \
    X(PFNGLBLENDEQUATIONSEPARATEPROC, BlendEquationSeparate)                   \
    X(PFNGLCLEARBUFFERFIPROC, ClearBufferfi)                                   \
    X(PFNGLCLEARBUFFERFVPROC, ClearBufferfv)                                   \
    X(PFNGLCLEARBUFFERIVPROC, ClearBufferiv)                                   \
    X(PFNGLCLEARBUFFERUIVPROC, ClearBufferuiv)                                 \
    X(PFNGLCOPYBUFFERSUBDATAPROC, CopyBufferSubData)                           \
    X(PFNGLDISPATCHCOMPUTEPROC, DispatchCompute)                               \
    X(PFNGLDRAWBUFFERSPROC, DrawBuffers)                                       \
    X(PFNGLGETINTEGERI_VPROC, GetIntegeri_v)                                   \
    X(PFNGLGETINTEGER64VPROC, GetInteger64v)                                   \
    X(PFNGLGETUNIFORMIVPROC, GetUniformiv)                                     \
    X(PFNGLMEMORYBARRIERPROC, MemoryBarrier)                                   \
    X(PFNGLPATCHPARAMETERIPROC, PatchParameteri)                               \
    X(PFNGLPOLYGONOFFSETPROC, PolygonOffset)                                   \
    X(PFNGLREADBUFFERPROC, ReadBuffer)                                         \
    X(PFNGLSTENCILMASKPROC, StencilMask)                                       \
    X(PFNGLTEXSTORAGE2DPROC, TexStorage2D)                                     \
    X(PFNGLUNIFORM1IPROC, Uniform1i)                                           \
    X(PFNGLVIEWPORTPROC, Viewport)

/* Desktop GL's own, which ES headers lack. */
typedef void (*gl_enum_function)(GLenum);
typedef void (*gl_floats_function)(const GLfloat *);
typedef void (*gl_pointer_function)(GLint, GLenum, GLsizei, const void *);
typedef void (*gl_normal_pointer_function)(GLenum, GLsizei, const void *);
typedef void (*gl_doubles_function)(GLint, GLsizei, const double *);
typedef void (*gl_binding_function)(GLuint, GLuint, GLuint);
typedef void (*gl_image_1d_function)(GLenum, GLint, GLint, GLsizei, GLint, GLenum, GLenum, const void *);

#define GL_DESKTOP_FUNCTIONS(X)                       \
    X(gl_floats_function, Color4fv)                   \
    X(gl_pointer_function, ColorPointer)              \
    X(gl_enum_function, DisableClientState)           \
    X(gl_enum_function, EnableClientState)            \
    X(gl_floats_function, LoadMatrixf)                \
    X(gl_enum_function, MatrixMode)                   \
    X(gl_floats_function, Normal3fv)                  \
    X(gl_normal_pointer_function, NormalPointer)      \
    X(gl_binding_function, ShaderStorageBlockBinding) \
    X(gl_floats_function, TexCoord4fv)                \
    X(gl_pointer_function, TexCoordPointer)           \
    X(gl_image_1d_function, TexImage1D)               \
    X(gl_doubles_function, Uniform1dv)                \
    X(gl_doubles_function, Uniform2dv)                \
    X(gl_doubles_function, Uniform3dv)                \
    X(gl_doubles_function, Uniform4dv)                \
    X(gl_pointer_function, VertexPointer)

enum {
    GL_TEXTURE_1D = 0x0DE0,
    GL_DOUBLE = 0x140A,
    GL_MODELVIEW = 0x1700,
    GL_PROJECTION = 0x1701,
    GL_POSITION_ARRAY = 0x8074, /* GL_VERTEX_ARRAY, a name that ES uses for something else */
    GL_NORMAL_ARRAY = 0x8075,
    GL_COLOR_ARRAY = 0x8076,
    GL_TEXTURE_COORD_ARRAY = 0x8078,
    GL_TEXTURE_RECTANGLE = 0x84F5,
    GL_PROGRAM_POINT_SIZE = 0x8642,
    GL_TEXTURE_CUBE_MAP_SEAMLESS = 0x884F,
    GL_POINT_SPRITE = 0x8861,
    GL_SAMPLER_1D = 0x8B5D,
    GL_SAMPLER_2D_RECT = 0x8B63,
    GL_FRAMEBUFFER_SRGB = 0x8DB9,
    GL_DOUBLE_VEC2 = 0x8FFC,
    GL_DOUBLE_VEC3 = 0x8FFD,
    GL_DOUBLE_VEC4 = 0x8FFE,
};

struct gl {
#define GL_MEMBER(type, name) type name;
    GL_FUNCTIONS(GL_MEMBER)
    GL_DESKTOP_FUNCTIONS(GL_MEMBER)
#undef GL_MEMBER
};
