uniform sampler2D u_scene, u_sceneDepth, u_sceneNormal, u_sceneBuffer0, u_lightShadowMap;
uniform sampler2D u_pyramid0; // 0.5
uniform sampler2D u_flood0; // 9x7
uniform vec3 u_light;
void main() {
#ifdef BACKGROUND
#elif defined(FLOOR)
#elif defined(POSTPROCESSING)
#elif defined(PYRAMID_ALGORITHM)
#elif defined(PYRAMID_0) || defined(FLOOD_0) || defined(SCENE_BUFFER_0)
#endif
}
