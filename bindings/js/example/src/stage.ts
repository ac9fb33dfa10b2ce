// All that is drawn. Nothing here knows of Myriad.
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";
import { ground, upperFloor, walls } from "./level.js";

export const COUNT = 50_000;

export const renderer = new THREE.WebGLRenderer({ antialias: true });
renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
renderer.toneMapping = THREE.ACESFilmicToneMapping;
// Only the level casts shadows, so they are drawn once.
Object.assign(renderer.shadowMap, { enabled: true, autoUpdate: false, needsUpdate: true });
document.body.append(renderer.domElement);

export const camera = new THREE.PerspectiveCamera(38, 1, 1, 1000);
camera.position.set(25, 140, 150);
const controls = new OrbitControls(camera, renderer.domElement);
Object.assign(controls, { minDistance: 20, maxDistance: 400, maxPolarAngle: 1.45 });
controls.target.set(3, -10, 3);
controls.update();

function fitWindow(): void {
  renderer.setSize(innerWidth, innerHeight);
  camera.aspect = innerWidth / innerHeight;
  camera.updateProjectionMatrix();
}
addEventListener("resize", fitWindow);
fitWindow();

function solid(geometry: THREE.BufferGeometry, color: number): THREE.Mesh {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshLambertMaterial({ color }));
  mesh.castShadow = mesh.receiveShadow = true;
  return mesh;
}
export const floors = [solid(ground, 0x2b3a58), solid(upperFloor, 0x5b7099)];

// A dart that points along +z, which is the way that Myriad takes a model to face.
const dart = new THREE.ConeGeometry(0.24, 0.7, 3).rotateX(Math.PI / 2).rotateZ(Math.PI);
const paint = new THREE.MeshLambertMaterial({ color: 0xff9a3c, flatShading: true });
export const crowd = new THREE.InstancedMesh(dart.translate(0, 0.25, 0), paint, COUNT);
crowd.instanceMatrix.setUsage(THREE.DynamicDrawUsage);
Object.assign(crowd, { count: 0, frustumCulled: false, receiveShadow: true });

const orb = new THREE.SphereGeometry(1.2).translate(0, 3, 0);
export const beacon = new THREE.Mesh(orb, new THREE.MeshBasicMaterial({ toneMapped: false }));
beacon.position.set(0, 0, 55);
beacon.add(new THREE.PointLight(0xfff0d0, 60, 70, 1).translateY(6));

const sun = new THREE.DirectionalLight(0xffffff, 2);
sun.position.set(-90, 110, 40);
sun.castShadow = true;
sun.shadow.mapSize.set(2048, 2048);
sun.shadow.normalBias = 0.2;
Object.assign(sun.shadow.camera, { left: -140, right: 140, top: 140, bottom: -140 });

export const scene = new THREE.Scene();
scene.background = new THREE.Color(0x0d1321);
scene.add(...floors, solid(walls, 0xa9b8d4), crowd, beacon, sun);
scene.add(new THREE.HemisphereLight(0xbcd0ff, 0x303050, 1.2));
