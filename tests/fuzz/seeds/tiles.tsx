<tileset name="tiles" tilewidth="8" tileheight="8" tilecount="4">
 <tile id="0"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="1"><properties><property name="material">mud</property></properties></tile>
</tileset>
